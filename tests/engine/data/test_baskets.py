import gzip

import numpy as np
import pytest

from engine.data.baskets.suggestions import suggest_baskets
from engine.data.baskets.transactions import transactions_in
from engine.data.options import ReadOptions
from engine.data.readers.reading import read_file
from engine.data.roles import Roles
from engine.refusal import Refusal, Remedy
from tests.helpers import contents, workbook

SHOP = [
    ["whole milk", "tea", "café"],
    ["tea"],
    ["café", "whole milk"],
    ["ham", "café", "tea", "whole milk"],
    ["whole milk", "ham"],
]
PADDED = [row + [""] * (4 - len(row)) for row in SHOP]
NUMBERED = [[str(n), *row] for n, row in enumerate(PADDED)]


def text(rows=SHOP, separator=",", cell="{}", end="\n"):
    return "".join(separator.join(map(cell.format, row)) + end for row in rows)


def baskets_in(dataset, roles=None):
    baskets = transactions_in(dataset, roles or suggest_baskets(dataset)).baskets
    return [
        sorted(baskets.names[item] for item in baskets.items[baskets.baskets == n])
        for n in range(baskets.count)
    ]


SAVED = {
    "plain.csv": text(),
    "padded.csv": text(PADDED),
    "quoted.csv": text(PADDED, cell='"{}"'),
    "spaced.csv": text(separator=" , "),
    "semicolons.csv": text(separator=";"),
    "tabs.txt": text(PADDED, "\t"),
    "bars.txt": text(separator="|"),
    "windows.csv": text(end="\r\n").encode("cp1252"),
    "old mac.csv": text(end="\r"),
    "marked.csv": text().encode("utf-8-sig"),
    "unicode.txt": text(separator="\t").encode("utf-16"),
    "gaps.csv": "\n" + text(end="\n,,\n\n"),
    "fenced.csv": f"```csv\n{text()}```\n",
    "twice.csv": text([row + row[:1] for row in SHOP]),
    "header.csv": "Item 1,Item 2,Item 3,Item 4\n" + text(PADDED),
    "one title.csv": "items\n" + text(),
    "caption.csv": "Sales in May\n\nV1,V2,V3,V4\n" + text(PADDED),
    "title.csv": "Sales export, March\n" + text(),
    "title and gap.csv": "Till export 2024\n\n" + text(),
    "padded title.csv": "Till export 2024,,,\n,,,\n" + text(PADDED),
    "title above semicolons.csv": "Sales export, March\n" + text(separator=";"),
    "titles set apart.csv": "Corner Shop Ltd\nPrinted by,Ann\n\n" + text(),
    "titles in a row.csv": "Sales report\nGenerated on 2024-03-31 09:00\n" + text(),
    "title like an id.csv": "Order, March 2024\n" + text(),
    "title and header.csv": "Sales export, March\nV1,V2,V3,V4\n" + text(PADDED),
    "title and one cell.csv": "Sales export, March\n" + text([[",".join(row)] for row in SHOP], cell='"{}"'),
    "fenced title.csv": f"```\nitems\n{text()}```\n",
    "sheet with title.xlsx": workbook(S=[["Till export 2024"], [], *SHOP]),
    "remark.csv": "# from the till, May\n" + text(),
    "excel.csv": "sep=;\n" + text(PADDED, ";"),
    "pandas.csv": "0,1,2,3\n" + text(PADDED),
    "pandas with index.csv": ",0,1,2,3\n" + text(NUMBERED),
    "ids.csv": "TID,Item1,Item2,Item3,Item4\n" + text(NUMBERED),
    "one cell.csv": text([[",".join(row)] for row in SHOP], cell='"{}"'),
    "ids and one cell.csv": "Transaction ID,Items\n"
    + text([[n, ", ".join(row)] for n, row in enumerate(SHOP)], cell='"{}"'),
    "packed.csv.gz": gzip.compress(text().encode()),
    "sheet.xlsx": workbook(S=SHOP),
    "sheet with header.xlsx": workbook(S=[["Item 1", "Item 2", "Item 3", "Item 4"], *SHOP]),
    "sheet of one column.xlsx": workbook(S=[[", ".join(row)] for row in SHOP]),
    "orange.basket": text(separator=", ", cell="{}=2"),
    "semicolons.basket": text(separator=";"),
}


@pytest.mark.parametrize("name", SAVED)
def test_baskets_read_the_same_however_they_were_saved(write, name):
    dataset = read_file(write(SAVED[name], name), ReadOptions(lines=True))
    assert baskets_in(dataset) == list(map(sorted, SHOP))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("fimi.dat", "1 2 10 \n007  7\n", [["1", "10", "2"], ["007", "7"]]),
        ("fimi.dat.gz", gzip.compress(b"0 1 2\n5\n", mtime=0), [["0", "1", "2"], ["5"]]),
        ("single.basket", "whole milk\ntea\n", [["whole milk"], ["tea"]]),
        ("words.basket", "NA, None\nnull\n", [["NA", "None"], ["null"]]),
        ("comma.basket", '"salt, fine", tea\ntea\n', [["salt, fine", "tea"], ["tea"]]),
        ("inches.basket", '7" plate, tea\n"cup\ntea\n', [['7" plate', "tea"], ["cup"], ["tea"]]),
        ("generic.basket", "item1, item2\nitem2, item3\n", [["item1", "item2"], ["item2", "item3"]]),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_basket_formats_need_no_option_and_keep_their_items(write, name, content, expected):
    assert baskets_in(read_file(write(content, name))) == expected


@pytest.mark.parametrize(
    "name", ["windows.csv", "old mac.csv", "ids and one cell.csv", "pandas with index.csv"]
)
def test_lines_may_straddle_the_blocks_of_a_file(write, name, monkeypatch):
    whole = read_file(path := write(SAVED[name], name), ReadOptions(lines=True))
    for size in (1, 7):
        monkeypatch.setattr("engine.data.readers.text_files._BLOCK", size)
        assert contents(read_file(path, whole.settled)) == contents(whole)


def test_too_many_items_are_refused_while_they_are_read(read, monkeypatch):
    monkeypatch.setattr("engine.data.baskets.transactions.MAX_PAIRS", 11)
    with pytest.raises(Refusal, match="limit of 11 items"):
        read(text(), lines=True)


def test_a_header_that_is_passed_over_is_noted_and_can_be_overruled(read):
    content = "Item 1,Item 2\n" + text()
    assert "Line 1 is a header" in read(content, lines=True).notes[0]
    assert len(baskets_in(read(content, lines=True, header_row=0))) == 6
    assert len(baskets_in(read("first,second\n" + text(), lines=True, header_row=1))) == 5


@pytest.mark.parametrize("title", ["Sales export, March", "Till export 2024", "Acme, Inc", "# tills 1, 2"])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_title_is_noted_and_does_not_choose_the_separator(read, title, gap):
    dataset = read(f"{title}\n{gap}1 2 2024\n2\n", lines=True)
    assert baskets_in(dataset) == [["1", "2", "2024"], ["2"]]
    assert dataset.notes[0].startswith("Line 1 is a")


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("caviar,truffles", "tea"),
        ("caviar\n", "tea"),
        ("Carlsberg Export", "tea"),
        ("Carlsberg Export\n", "\ntea"),
        ("Carlsberg Export 2024,Margaux 2015", "tea"),
        ("Sales report,tea", "tea"),
        ("Sales report", "ham,sales report"),
        ("2023,2024", "tea"),
        ("V8", "tea"),
        ("product17,product203", "tea"),
        ("item1,item2", "item2"),
    ],
)
def test_a_real_first_basket_is_never_dropped(read, first, last):
    start = "item7,item9\n" if first.startswith("item") else ""
    dataset = read(f"{first}\n{start}{text() * 20}{last}\n", lines=True)
    assert contents(dataset)["item"][0] == first.strip().split(",")[0]


@pytest.mark.parametrize(
    "content", ["jan,feb\nmay,june\nmay,july\n", "report 1,report 2\nreport 3,report 4\n"]
)
def test_items_may_all_read_like_titles(read, content):
    assert baskets_in(read(content, lines=True)) == [sorted(line.split(",")) for line in content.splitlines()]


def test_words_beside_a_known_number_are_a_basket(read):
    assert baskets_in(read("POST,BANK CHARGES,7\n7,8\n8\n", lines=True))[0] == ["7", "BANK CHARGES", "POST"]


@pytest.mark.parametrize("first", ["Corner Shop\n\n", "Acme Stores export\n"])
def test_a_first_line_that_could_be_either_is_kept_with_a_note(read, first):
    dataset = read(first + text(), lines=True)
    assert len(baskets_in(dataset)) == 6
    assert "If it is a title" in dataset.notes[0]


def test_a_barcode_in_a_sheet_is_one_item_in_any_column(read):
    dataset = read(workbook(S=[[4006381333931, "tea"], [7, 4006381333931]]), lines=True)
    assert baskets_in(dataset) == [["4006381333931", "tea"], ["4006381333931", "7"]]


@pytest.mark.parametrize(
    "name",
    [
        "title.csv",
        "title and gap.csv",
        "sheet with title.xlsx",
        "plain.csv",
        "padded.csv",
        "semicolons.csv",
        "header.csv",
        "packed.csv.gz",
        "sheet.xlsx",
        "sheet with header.xlsx",
    ],
)
def test_lists_of_items_are_never_taken_for_a_table(write, name):
    with pytest.raises(Refusal) as refused:
        read_file(write(SAVED[name], name))
    assert Remedy.LINES in refused.value.remedies


@pytest.mark.parametrize(
    "content",
    [
        "a,b,c\n" + "yes,no,yes\nno,no,yes\nyes,yes,no\n" * 3,
        "truth,guess\ncat,dog\ndog,cat\nfox,cat\ncat,fox\n",
    ],
)
def test_a_table_whose_columns_share_their_words_is_still_a_table(read, write, content):
    rows = [line.split(",") for line in content.split()]
    for dataset in (read(content), read_file(write(workbook(S=rows), "table.xlsx"))):
        assert list(dataset.names) == rows[0]


@pytest.mark.parametrize("frame", ["```csv\n{}```\n", "{}(4 rows)\n", "Pets\nMay 2024\n\n{}"])
def test_lines_around_a_short_table_do_not_make_it_ragged(read, frame):
    assert read(frame.format("truth,guess\ncat,dog\ndog,cat\nfox,cat\ncat,fox\n")).rows == 4


@pytest.mark.parametrize("title", ["Sales export, March\n", "Till export 2024\n\n"])
def test_a_title_does_not_make_a_table_of_equally_long_baskets(read, title):
    with pytest.raises(Refusal) as refused:
        read(title + "tea,ham,egg\nham,egg,jam\negg,jam,tea\njam,tea,ham\n" * 20)
    assert Remedy.LINES in refused.value.remedies


@pytest.mark.parametrize("content", [",,\n\n", "Item 1,Item 2\n", '","\n'])
def test_a_file_without_baskets_is_refused(read, content):
    with pytest.raises(Refusal, match="no baskets"):
        read(content, lines=True)


def test_a_long_table_is_suggested_and_its_incomplete_rows_are_counted(read):
    dataset = read("InvoiceNo,Quantity,Description\nA,1,tea\nB,2,ham\nA,1,ham\nA,3,tea\nB,1,\n")
    roles = suggest_baskets(dataset)
    assert baskets_in(dataset, roles) == [["ham", "tea"], ["ham"]]
    assert "1 row, first on line 6" in transactions_in(dataset, roles).notes[-1]


def test_columns_of_zeros_and_ones_are_one_item_each(read):
    dataset = read("tea,ham,egg\n1,0,TRUE\n0,0,FALSE\n1,1,FALSE\n")
    assert baskets_in(dataset) == [["egg", "tea"], [], ["ham", "tea"]]


def test_any_table_gives_items_with_numbers_in_quartiles_and_without_ids(read):
    dataset = read("name,age,site\n" + "".join(f"p{n},{n},{'AB'[n % 2] * (n > 1)}\n" for n in range(1, 9)))
    baskets = baskets_in(dataset, Roles(is_baskets=True))
    assert suggest_baskets(dataset) is None
    assert baskets[::2] == [["age<=2"], ["2<age<=4", "site=B"], ["4<age<=6", "site=B"], ["age>6", "site=B"]]


TILL = "receipt,product,Qty\nA,tea,2\nA,ham,0\nB,tea,-1\nC,ham,0.5\nC,egg,\nC,,1\nA,,0\n"


def test_returns_and_zero_quantities_are_left_out_and_each_row_is_counted_once(read):
    dataset = read(TILL)
    assert baskets_in(dataset) == [["tea"], ["egg", "ham"]]
    assert transactions_in(dataset, suggest_baskets(dataset)).notes == (
        'Left out because "Qty" is 0 or less: 3 rows, first on line 3.',
        "Left out for lack of a basket or an item: 1 row, first on line 7.",
    )


@pytest.mark.parametrize(
    ("name", "cell", "is_suggested"),
    [("Quantity", "1", True), ("OrderQty", "1", True), ("QtyReturned", "0", False), ("Qty", "5 kg", False)],
)
def test_a_quantity_is_suggested_by_its_name(read, name, cell, is_suggested):
    rows = [[name, "order", "product"], *([cell, "AB"[n % 2], f"p{n}"] for n in range(6))]
    roles = suggest_baskets(read(text(rows)))
    assert (roles.basket, roles.quantity) == ("order", name if is_suggested else None)


def test_a_word_among_quantities_is_refused_or_left_out(read):
    content = TILL.replace("0.5", "some")
    with pytest.raises(Refusal, match='line 5 has "some"'):
        baskets_in(read(content))
    assert baskets_in(read(content, leave_out_bad_rows=True)) == [["tea"], ["egg"]]


@pytest.mark.parametrize(
    ("columns", "prefix"), [({"basket": "till", "item": "product"}, ""), ({}, "product=")]
)
def test_items_merged_by_letter_case_are_named(read, columns, prefix):
    dataset = read("till,product\n" + "A,Milk\nA,MILK\nB,Milk\nB,rye bread\nB,rye  bread\n" * 2)
    assert transactions_in(dataset, Roles(is_baskets=True, **columns)).notes == (
        f"Spellings that differ only by letter case count as one, for 1 item: {prefix}Milk (also MILK).",
    )
    assert transactions_in(dataset, Roles(is_baskets=True, ignore_case=False, **columns)).notes == ()


def test_baskets_with_no_customer_are_each_their_own_and_staff_are_no_customers(read):
    whose = ["ann", "ann", "bob", "cy", "", "", "Guest", "guest"]
    lines = [f"{n},{who},e{n % 3},{item}\n" for n, who in enumerate(whose) for item in ("tea", "jam")]
    dataset = read("order,customer_id,employee_id,product\n" + "".join(lines))
    roles = suggest_baskets(dataset)
    found = transactions_in(dataset, roles)
    assert roles.group == "customer_id"
    assert sorted(np.bincount(found.baskets.groups)) == [1, 1, 1, 1, 1, 1, 2]
    assert found.notes[-1].startswith('"customer_id" is missing for 4 baskets.')
