from fractions import Fraction

import numpy as np
import pytest

from engine.data.import_preview import make_preview
from engine.data.labelled_rows import build_evaluation_set
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.rows.row_facts import whole_masses
from engine.data.rows.row_roles import with_row_roles
from engine.refusal import Refusal
from tests.helpers import as_csv

SIZE = 60
ROWS = np.arange(SIZE)
SCORED = Roles("y", "1", (ModelColumn("s"),))


@pytest.fixture
def table(read):
    def scored_table(**columns):
        cycled = {name: np.resize(np.array(values, dtype=object), SIZE) for name, values in columns.items()}
        return read(as_csv({"y": ROWS // 7 % 2, "s": ROWS / 100, **cycled}))

    return scored_table


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("part", ["Train", "VAL", "test"], Role.SPLIT),
        ("Partition", ["1_Training", "2_Testing"], Role.SPLIT),
        ("set", ["dev", "hold-out"], Role.SPLIT),
        ("vehicle", ["train", "bus"], Role.OTHER),
        ("status", ["valid"], Role.OTHER),
        ("patient_id", ROWS // 3, Role.GROUP),
        ("Subject", [f"S{n}" for n in range(12)], Role.GROUP),
        ("CustomerID", ROWS // 2, Role.GROUP),
        ("customer_id", ROWS, Role.OTHER),
        ("student", ["yes", "no"], Role.OTHER),
        ("customer_age", ROWS // 3, Role.OTHER),
        ("site", ROWS // 6, Role.OTHER),
        ("sample_weight", [1, 2.5], Role.WEIGHT),
        ("Survey Wt", [1, 2.5], Role.WEIGHT),
        ("weight", [71, 82.5], Role.OTHER),
        ("n", [3, 5], Role.COUNT),
        ("frequency", [3, 5], Role.OTHER),
        ("seen", ["2024-01-05", "2024-03-20"], Role.TIME),
        ("date_of_birth", ["1984-01-05", "1990-03-20"], Role.OTHER),
    ],
)
def test_a_role_is_taken_only_where_the_file_leaves_no_doubt(table, name, values, role):
    dataset = table(**{name: values})
    assert with_row_roles(dataset, SCORED).of(name) is role
    suggested = make_preview(dataset, None).roles
    assert suggested.row_roles == ({} if role is Role.OTHER else {role: name})


def test_two_columns_of_dates_leave_the_time_in_doubt(table):
    dataset = table(opened=["2024-01-05", "2024-03-20"], closed=["2024-05-05", "2024-06-20"])
    assert with_row_roles(dataset, SCORED).time is None


def test_among_features_a_count_needs_a_grouped_table(read):
    grouped = read("sex,age,y,n\nf,old,1,9\nf,old,0,2\nm,old,1,4\nm,old,0,7\n")
    single = read("age,y,n\n31,1,9\n45,0,2\n52,1,4\n60,0,7\n")
    assert [with_row_roles(each, Roles("y")).count for each in (grouped, single)] == ["n", None]


@pytest.mark.parametrize(
    ("values", "options", "chooses", "judges"),
    [
        (["train", "valid", "test"], {}, 1, 2),
        (["train", "test", "holdout"], {}, 1, 2),
        (["dev", "val", "oot"], {}, 1, 2),
        (["train", "train", "test"], {}, None, 2),
        (["train", "dev", "train"], {}, None, 1),
        (["A", "B", "C"], {"choose_on": "c", "confirm_on": "A"}, 2, 0),
        ([0, 0, 1], {"confirm_on": "1"}, None, 2),
    ],
)
def test_which_part_chooses_and_which_judges(table, values, options, chooses, judges):
    judged = build_evaluation_set(table(part=values), Roles("y", "1", SCORED.models, split="part", **options))
    rows = [
        each and np.flatnonzero(each.positive | each.negative).tolist()
        for each in (judged.validation, judged)
    ]
    assert rows == [None if each is None else ROWS[each::3].tolist() for each in (chooses, judges)]
    assert judged.left_out == 0


def test_test_rows_without_labels_leave_the_validation_rows_to_do_both(read):
    dataset = read("y,s,part\n1,9,valid\n0,2,valid\n1,8,train\n,5,test\n,4,test\n")
    judged = build_evaluation_set(dataset, with_row_roles(dataset, SCORED))
    assert (judged.rows, judged.validation, judged.left_out) == (2, None, 2)
    assert "both choose the rule and judge it" in judged.notes[0]


@pytest.mark.parametrize(
    ("column", "roles", "message"),
    [
        (["train"], {"split": "x"}, "leaves no rows to judge"),
        (["A", "B"], {"split": "x"}, '"A" and "B", which may be for training'),
        (["A", "B"], {"split": "x", "confirm_on": "C"}, 'no part "C"'),
        (["A", "B"], {"split": "x", "confirm_on": "A", "choose_on": "a"}, "cannot both"),
        ([1, -2], {"weight": "x"}, "line 3 has -2"),
        ([1, "inf"], {"weight": "x"}, "finite"),
        ([0], {"weight": "x"}, "0 in every row"),
        ([1, 2], {"weight": "x", "group": "x"}, "two roles"),
        ([1, 2], {"where": "x > 5"}, "No row meets"),
    ],
)
def test_bad_roles_are_refused_by_their_cause(table, column, roles, message):
    with pytest.raises(Refusal, match=message):
        build_evaluation_set(table(x=column), Roles("y", "1", SCORED.models, **roles))


@pytest.mark.parametrize("seed", range(10))
def test_masses_keep_the_weights_proportions(seed):
    random = np.random.default_rng(seed)
    weights = random.lognormal(0, 2, 50) * 10.0 ** random.integers(-20, 20)
    masses = whole_masses(weights)
    assert masses / masses.sum() == pytest.approx(weights / weights.sum(), abs=1e-13)
    cents = random.integers(1, 10**5, 50)
    exact = whole_masses(cents / 100)
    assert [Fraction(int(each), int(exact[0])) for each in exact] == [
        Fraction(int(each), int(cents[0])) for each in cents
    ]
