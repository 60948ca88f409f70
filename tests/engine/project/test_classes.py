from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from engine.analyses.multiclass import class_decision, class_matrix, class_regression, class_table, codes
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.rows import analysis as rows
from engine.analyses.training import analysis as models
from engine.data.import_preview import make_preview
from engine.data.readers.grids import read_grid
from engine.data.readers.reading import read_file, read_pasted
from engine.data.roles import Roles
from engine.evaluation.score_scales import ScoreType
from engine.export.files import save_table
from engine.gestures import CellClick
from engine.learning.classification import code_fitting
from engine.learning.classification.codes import Scheme
from engine.learning.classification.decoding import Decoding
from engine.learning.classification.estimators import fit_encoded
from engine.learning.classification.learners import Learner
from engine.progress import no_progress
from engine.project.data import BinaryView, Data
from engine.project.models import training
from engine.project.models.binary_view import open_binary_view
from engine.project.models.class_comparison import comparison_of
from engine.project.models.class_training import train_code
from engine.project.models.multiclass import code_of, multiclass_set_of
from engine.project.project import Project
from engine.project.score_types import scale_of
from engine.project.settings.multiclass import TEXTBOOK_TABLE, ClassSettings, ClassTable
from engine.project.settings.training import TrainingSettings
from engine.refusal import Refusal
from engine.storage.files import load_project, save_project
from tests.helpers import as_csv, class_columns, classes_project, contents, example, findings, respond, texts


def pasted(text):
    return read_grid(partial(read_pasted, text))


@pytest.mark.parametrize(
    "text",
    [
        "15\t2\t3\n7\t15\t8\n2\t3\t45\n",
        "\t3\t1\t2\n1\t3\t15\t2\n2\t8\t7\t15\n3\t45\t2\t3\n",
        "Actual,1,2,3,Total\n1,15,2,3,20\n2,7,15,8,30\n3,2,3,45,50\nTotal,24,20,56,100\n",
    ],
)
def test_a_table_is_pasted_with_or_without_names_and_totals(text):
    assert class_edits.paste_table(Project(), pasted(text)).settings(ClassSettings).table == TEXTBOOK_TABLE


def test_a_pasted_table_that_is_not_square_is_refused():
    with pytest.raises(Refusal, match='one column for "c"'):
        class_edits.paste_table(Project(), pasted("x,a,b\na,1,2\nb,3,4\nc,5,6\n"))


def test_a_code_is_saved_and_loaded_with_awkward_names(tmp_path):
    project = class_edits.use_scheme(
        class_edits.name_code_classes(Project(), ("=a", "-1", "007", "NA")), Scheme.SPARSE
    )
    save_table(project, codes.grid_of(code_of(project)), path := tmp_path / "code.csv")
    loaded = code_of(class_edits.load_code(Project(), read_grid(partial(read_file, path))))
    assert (loaded.classes, loaded.words) == (code_of(project).classes, code_of(project).words)


def test_editing_one_column_retrains_only_that_one(monkeypatch):
    project, fits, fit = (
        train_code(class_edits.use_scheme(classes_project(), Scheme.ONE_VS_ONE)),
        [],
        fit_encoded,
    )
    monkeypatch.setattr(code_fitting, "fit_encoded", lambda *given: fits.append(1) or fit(*given))
    edited = train_code(class_edits.set_sign(project, 2, 0, -1))
    assert (len(fits), len(edited.data.outputs.columns)) == (project.settings(TrainingSettings).folds, 4)
    assert train_code(edited) is edited


def test_a_columns_size_balance_and_auc():
    project = train_code(class_edits.use_scheme(classes_project(), Scheme.ONE_VS_ONE))
    labels, scores = np.array(class_columns(0)["y"]), project.data.outputs.columns[0].values
    own = labels != "oak"
    cells = next(codes.ANALYSIS.run(project).table("code columns").rows())
    assert cells[1].text == "elm vs fir"
    expected = own.sum(), np.mean(labels[own] == "elm"), roc_auc_score(labels[own] == "elm", scores[own])
    assert [cell.value for cell in cells[2:]] == pytest.approx(expected)


def test_a_moved_class_changes_a_preset_and_keeps_its_word_otherwise():
    fixed = class_edits.use_scheme(Project(), Scheme.FIXED_ORDER)
    assert dict(zip(*_parts(class_edits.move_class(fixed, 2, -2)), strict=True)) == {
        "3": "+0",
        "1": "-+",
        "2": "--",
    }
    edited = class_edits.set_sign(fixed, 0, 1, 1)
    assert dict(zip(*_parts(class_edits.move_class(edited, 2, -2)), strict=True)) == {
        "3": "--",
        "1": "++",
        "2": "-+",
    }
    assert code_of(class_edits.set_sign(edited, 0, 1, 0)).scheme is Scheme.FIXED_ORDER


def _parts(project):
    return code_of(project).classes, code_of(project).words


def test_a_tie_is_shown_as_a_tie():
    voting = class_edits.type_word(example("three-classes"), (0.2, -1.5, 0.4))
    found = codes.ANALYSIS.run(voting)
    assert found.headline == "Voting gives a three-way tie between 1, 2 and 3."
    assert found.subhead == "The sizes of the outputs favour 3."
    by_loss = codes.ANALYSIS.run(ClassSettings.decoding.set(voting, Decoding()))
    assert by_loss.headline == "Exponential loss predicts class 3."
    assert [row[-1].value for row in by_loss.tables[0].rows()][1:] == pytest.approx(
        [6.300420, 2.891723, 2.714955]
    )


def test_the_first_lesson_has_the_textbooks_table_and_rates():
    found = class_table.ANALYSIS.run(example("many-classes"))
    assert texts(found.tables[0]) == [
        ["1", "15", "2", "3", "20", "75.0%"],
        ["2", "7", "15", "8", "30", "50.0%"],
        ["3", "2", "3", "45", "50", "90.0%"],
        ["Total", "24", "20", "56", "100", ""],
        ["Precision", "62.5%", "75.0%", "80.4%", "", "75.0%"],
    ]


def test_the_lesson_on_codes_has_the_matrix_the_word_and_the_distances_together():
    assert texts(codes.ANALYSIS.run(example("three-classes")).tables[0]) == [
        ["Outputs", "+1", "+1", "+1", ""],
        ["1", "+1", "+1", "0", "0.5"],
        ["2", "−1", "0", "+1", "1.5"],
        ["3", "0", "−1", "−1", "2.5"],
    ]


def test_the_lesson_on_costs_shows_a_case_whose_cheapest_class_is_not_its_likeliest():
    found = class_decision.ANALYSIS.run(example("wines"))
    risks = [0.6 + 0.15, 5 * 0.25 + 0.15, 5 * 0.25 + 0.6]
    assert [row[2].value for row in found.table("risks").rows()] == pytest.approx(risks)
    assert found.asides == ("For these probabilities, predict A, though B is most probable.",)


def test_a_code_trained_on_the_wines_has_the_imported_models_features():
    project = train_code(example("wines"))
    assert project.data.trained[0].spec.features == ("alcohol", "malic_acid")
    imported, coded = (each.table.accuracy for each in comparison_of(project).plain.values())
    assert coded == pytest.approx(imported, abs=0.03)


def test_digits_keep_their_own_numbers_in_a_code():
    project = class_edits.name_code_classes(Project(), tuple("0123456789"))
    grid = codes.grid_of(code_of(class_edits.use_scheme(project, Scheme.FIXED_ORDER)))
    assert [each.text for each in grid.headers[1:3]] == ["0 vs rest", "1 vs {2–9}"]
    assert (grid.cell(0, 0).text, grid.cell(0, 0).ordinal) == ("0", None)


def test_classes_are_not_regressed_on_an_id(read):
    columns = {"y": list("abc") * 20, "id": range(60)}
    project = Project(Data(read(as_csv(columns)), roles=Roles("y", all_classes=True)))
    assert "not an id" in class_regression.ANALYSIS.run(project).empty_state.text


def test_a_weight_counts_in_classes_by_regression(read):
    columns = {"y": list("abcabc"), "x": [0, 0, 0, 1, 1, 1], "w": [8, 1, 1, 1, 1, 8]}
    project = Project(Data(read(as_csv(columns)), roles=Roles("y", all_classes=True, weight="w")))
    assert class_regression.ANALYSIS.result(project).fitted.tables[0].accuracy == 0.8


@pytest.mark.parametrize("table", [class_matrix.COUNTS, class_decision.BAYES])
def test_a_cell_opens_as_many_rows_as_it_counts(table):
    project = example("wines")
    analysis = class_table if table == class_matrix.COUNTS else class_decision
    cell = analysis.ANALYSIS.run(project).table(table).cell(2, 1)
    shown = rows.ANALYSIS.run(respond(analysis.ANALYSIS, project, CellClick(cell.action))).tables[0]
    column = 1 if table == class_matrix.COUNTS else 2
    assert [(row[column], row[3]) for row in texts(shown)] == [("A", "C")] * cell.value


def test_two_sides_open_as_a_sample_and_are_saved(tmp_path):
    project = training.train(example("wines"), [Learner.LINEAR])
    data, labels = contents(project.dataset), np.array(contents(project.dataset)["cultivar"])
    a, c = np.array(data["logistic A"]), np.array(data["logistic C"])
    rest, pair = open_binary_view(BinaryView("A"), project), open_binary_view(BinaryView("A", "C"), project)
    assert rest.data.model("logistic").curve.auc == pytest.approx(roc_auc_score(labels == "A", a))
    assert pair.data.model("logistic").curve.auc == pytest.approx(
        roc_auc_score(labels[labels != "B"] == "A", (a / (a + c))[labels != "B"])
    )
    assert [scale_of(rest, model).score_type for model in rest.evaluation_set.models] == [
        ScoreType.PROBABILITY,
        ScoreType.FIT,
    ]
    pair = class_edits.set_cost(train_code(pair), "B", "C", Fraction(-1, 3))
    assert len(pair.evaluation_set.models) == 3
    save_project(pair, path := tmp_path / "work.isoline")
    assert findings(load_project(path)) == findings(pair)


def test_reloading_and_a_test_file_train_the_code_again(read, write):
    project = train_code(Project(Data(read(as_csv(class_columns(0))), roles=Roles("y", all_classes=True))))
    project.dataset.source.path.write_text(as_csv(class_columns(1, 90)))
    reloaded = training.reloaded(project, no_progress)
    assert (reloaded.data.outputs.rows, multiclass_set_of(reloaded).rows) == (90, 90)
    tested = training.use_test_file(read_file(write(as_csv(class_columns(2, 60)), "test.csv")), reloaded)
    assert class_matrix.shown_model(tested, comparison_of(tested)).table.accuracy > 0.65


@pytest.mark.parametrize(
    ("header", "models"),
    [
        ("p_red,p_dark red,p_blue", {"p": ["red", "dark red", "blue"]}),
        ("xgbRed,xgbDarkRed,xgbBlue", {"xgb": ["red", "dark red", "blue"]}),
        ("RED,Dark_Red,Blue", {"scores": ["red", "dark red", "blue"]}),
        ("width,height,depth", {}),
    ],
)
def test_columns_are_suggested_for_their_classes_by_name(read, header, models):
    roles = make_preview(
        read(f"label,{header}\nred,.7,.2,.1\ndark red,.2,.5,.3\nblue,.1,.3,.6\n"), None
    ).roles
    assert (roles.all_classes, roles.models) == (True, ())
    assert {name: [each.class_name for each in own] for name, own in roles.score_sets.items()} == models


def test_ties_for_the_best_model_are_stated_and_codes_are_compared_among_themselves():
    project = classes_project()
    for scheme in (Scheme.ONE_VS_ONE, Scheme.ASYMMETRIC):
        project = train_code(class_edits.use_scheme(project, scheme))
    assert models.ANALYSIS.run(project).headline.startswith(
        "No clear winner: logistic, one-vs-one is right on"
    )
    report = codes.ANALYSIS.report(training.train(project, [Learner.TREE], no_progress))
    assert report.headline.startswith("No code is a clear winner: logistic, one-vs-one, at")
    assert "With no code, tree reaches" in report.subhead
    assert report.sentences[0].startswith("One-vs-one, asymmetric: 6 binary models")


def test_a_tie_for_the_commonest_confusion_and_a_list_cut_short_are_stated():
    found = class_table.ANALYSIS.run(class_edits.set_count(Project(), 2, 0, 8))
    assert found.subhead == "Commonest error: 2 predicted as 3 (8 cases), tied with 1 more."
    full = class_edits.set_table(Project(), ClassTable(tuple("abcd"), ((1, 2, 3, 4),) * 4))
    assert class_table.ANALYSIS.run(full).table("confusions").title.endswith("the top 10 of 12")


def test_many_choices_of_equal_risk_are_counted():
    project = class_edits.set_cost(class_edits.name_table_classes(Project(), tuple("abcdef")), "a", "b", 5)
    assert class_decision.ANALYSIS.run(project).asides == (
        "For these probabilities, 5 classes tie for the least expected cost.",
    )


def test_the_lesson_on_regression_predicts_the_middle_class_where_it_has_no_case():
    project = example("coded-regression")
    columns = contents(project.dataset)
    assert {name for x, name in zip(columns["x"], columns["class"], strict=True) if 2.5 < x < 3.5} == {
        "first",
        "third",
    }
    fits = class_regression.ANALYSIS.result(project).fitted.fits
    own, coded = fits.own_merits(np.array([3.0])), fits.code_merits(np.array([3.0]))
    assert (own[0, 1], coded.argmax()) == (0, 1)
