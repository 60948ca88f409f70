import pytest

from engine.data.labelled_rows import build_evaluation_set
from engine.data.roles import ModelColumn, Role, Roles
from engine.evaluation.contingency import Contingency
from engine.refusal import Refusal, Remedy


def roles(*names, role=Role.HIGHER, **others):
    return Roles("y", models=tuple(ModelColumn(name, role) for name in names or "s"), **others)


@pytest.mark.parametrize("pair", ["1 0", "1.0 -1", "Yes no", "TRUE FALSE", "Positive Negative"])
def test_a_conventional_pair_needs_no_positive_class(read, pair):
    positive, negative = pair.split()
    assert build_evaluation_set(read(f"y,s\n{negative},1\n{positive},2\n"), roles()).models[0].curve.auc == 1


@pytest.mark.parametrize("pair", ["Good Poor", "2 1", "y n", "yes 0"])
def test_any_other_pair_is_a_question(read, pair):
    first, second = pair.split()
    with pytest.raises(Refusal) as refusal:
        build_evaluation_set(read(f"y,s\n{first},1.5\n{second},2\n"), roles())
    assert refusal.value.remedies == (Remedy.POSITIVE,)


def test_spellings_of_one_class_are_joined(read):
    evaluation_set = build_evaluation_set(
        read("Y ,s\nPoor,4\npoor,3\nPOOR,2\npoor,5\nGood,1\n"), roles(positive="POOR")
    )
    assert (evaluation_set.positive_class, evaluation_set.totals.pos, evaluation_set.roles.label) == (
        "poor",
        4,
        "Y",
    )
    mixed = build_evaluation_set(read("y,s\n1,4\n1.0,3\nother,2\n"), roles(positive="1.00"))
    assert mixed.totals.pos == 2


def test_classes_that_differ_only_by_case_are_a_question_beyond_two(read):
    dataset = read("y,s\nAa,1\naa,2\nAA,3\nB,4\nC,0\n")
    with pytest.raises(Refusal, match="letter case"):
        build_evaluation_set(dataset, roles(positive="aa", rest_negative=True))
    for ignore_case, positives in ((True, 3), (False, 1)):
        chosen = roles(positive="aa", rest_negative=True, ignore_case=ignore_case)
        assert build_evaluation_set(dataset, chosen).totals.pos == positives


def test_a_third_class_is_named_with_its_line(read):
    content = "y,s\nPoor,.9\nGood,.2\nNA,.8\nGood,.1\n"
    with pytest.raises(Refusal, match='"NA" is on line 4'):
        build_evaluation_set(read(content), roles(positive="Poor"))
    assert build_evaluation_set(read(content), roles(positive="Poor", rest_negative=True)).totals.neg == 3
    assert build_evaluation_set(read(content, missing=("NA",)), roles(positive="Poor")).left_out == 1


def test_models_are_compared_on_the_same_rows(read):
    evaluation_set = build_evaluation_set(read("y,a,b\n1,3,\n1,2,2\n0,NA,1\n0,1,1\n,1,1\n"), roles("a", "b"))
    assert (evaluation_set.rows, evaluation_set.left_out) == (2, 3)
    assert "3 rows (y in 1, a in 1 and b in 1)" in evaluation_set.notes[0]


@pytest.mark.parametrize(
    ("content", "chosen", "words"),
    [
        ("T\n\ny,s\n1,0.9\n\n0,high\n0,0.1\n1,0.3\n", roles(), 'line 6 has "high"'),
        ("y,s,n\n1,3,2\n0,2,1.5\n", roles(count="n"), "line 3 has 1.5"),
        ("y,s,n\n1,3,0\n0,2,0\n", roles(count="n"), "counts no cases"),
        ("y,s,n\n1,3,9e14\n0,2,9e14\n", roles(count="n"), "limit"),
        ("y;s\n1;0,9\n0;1.125\n1;0,8\n0;0,2\n", roles(), 'line 3 has "1.125"'),
        ("y,s\n1,\n0,\n", roles(), "No row can be used"),
        ("y,s\n1,2\n0,3\n", roles("y"), "two roles"),
        ("y,s\na,2\nb,3\n", roles(positive="c"), 'no class "c"'),
        ('y,s\n1,"1,234"\n0,"2,500"\n', roles(), "line 2, could mean 1234 or 1.234"),
        ("y,s\n1,9007199254740993\n0,9007199254740992\n", roles(), "15th digit"),
        ("y,s\nyes,yes\nno,maybe\n", roles(role=Role.PREDICTION), '"maybe" on line 3'),
    ],
)
def test_a_refusal_names_its_cause(read, content, chosen, words):
    with pytest.raises(Refusal, match=words):
        build_evaluation_set(read(content), chosen)


def test_a_word_among_scores_can_be_left_out(read):
    evaluation_set = build_evaluation_set(
        read("y,s\n1,0.9\n0,high\n0,0.1\n", leave_out_bad_rows=True), roles()
    )
    assert (evaluation_set.rows, evaluation_set.left_out) == (2, 1)
    assert '"high" on line 3' in evaluation_set.notes[0]
    assert evaluation_set.dataset.column("s").kind.value == "number"


def test_a_footer_in_the_labels_column_is_no_third_class(read):
    assert build_evaluation_set(read("y,s\n1,0.9\n0,0.2\nSource: pipeline,\n"), roles()).rows == 2


@pytest.mark.parametrize(
    ("labels", "predictions", "positive"),
    [
        ("a a b b", "A b b b", "a"),
        ("0 0 1 1", "0 1 1 1", "0"),
        ("a a b b", "TRUE FALSE FALSE FALSE", "a"),
        ("no no yes yes", "0 1 1 1", "no"),
        ("1 1 0 0", "True False False False", "1"),
    ],
)
def test_predictions_are_matched_to_classes_by_name(read, labels, predictions, positive):
    rows = "".join(f"{y},{p}\n" for y, p in zip(labels.split(), predictions.split(), strict=True))
    evaluation_set = build_evaluation_set(
        read(f"y,s\n{rows}"), roles(role=Role.PREDICTION, positive=positive)
    )
    assert evaluation_set.models[0].curve.at(1).table == Contingency(1, 1, 0, 2)


@pytest.mark.parametrize(
    ("rows", "count", "ending"),
    [
        ("1,,5\n1,,2\n0,,9\n", None, "line 4. They hold 2 of the 3 positives."),
        ("1,,5\n1,,2\n0,,9\n", "n", "line 4. They hold 7 of the 11 positives."),
        ("0,,9\n", "n", "line 4. They hold none of the 4 positives."),
        ("1,,5\n,0.5,2\n", None, "line 4. As far as is known, they hold 1 of the 2 positives."),
        (",0.5,2\n", None, "line 4."),
    ],
)
def test_the_rows_left_out_say_how_many_positives_they_hold(read, rows, count, ending):
    dataset = read(f"y,s,n\n1,0.9,4\n0,0.1,3\n{rows}")
    assert (
        build_evaluation_set(dataset, Roles("y", "1", (ModelColumn("s"),), count)).notes[-1].endswith(ending)
    )
