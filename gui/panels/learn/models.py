"""Features, learners and folds; and the models that were trained with them."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from engine.analyses.common.wording import training_outcome
from engine.analyses.training import analysis as models
from engine.analyses.training.analysis import TrainingResult
from engine.analyses.training.edits import switch_learner, tune, use_default_features, use_only
from engine.data.dataset import Dataset
from engine.findings import Finding
from engine.formatting import shortest
from engine.project.models import training
from engine.project.project import Project
from engine.project.settings.training import TrainingSettings
from gui.document import SCORING, Work
from gui.runner import Runner
from gui.widgets.fields import CASE_OPTIONS, Chooser, Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable, TickList
from gui.widgets.text import MUTED, Prose, add_heading


class ModelsPanel(Panel[TrainingResult]):
    """The Models panel."""

    analysis = models.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.headline = Prose(size=1.25, bold=True)
        self.sentence = Prose()
        self.train = button(
            "&Train", self._train, "Train each ticked learner. Other settings add another model."
        )
        self.remove = button("Remove", self._remove, "Remove the model in bold.")
        self.score = button(
            "Score a file…",
            partial(self.annotation_wanted.emit, SCORING),
            "Apply the current model and threshold to new rows.",
        )
        self.results = self.wired(ShortTable())
        self.notes = Prose(role=MUTED)
        self.folds = self.setting_field(
            "Folds", TrainingSettings.folds, "Each is scored by a model of the others.", width=3
        )
        self.group = Chooser("Group column")
        self.group.setToolTip(
            "Rows with the same value, such as one patient's, stay in one fold, "
            "and are one piece of evidence."
        )
        self.seed = self.setting_field(
            "Seed of the folds",
            TrainingSettings.seed,
            "The same seed gives the same folds and models.",
            width=4,
        )
        self.test_file = button(
            "Use a test file…",
            partial(self.file_wanted.emit, "Test on", _use_test_file),
            "Learn from these rows, and judge on another file's.",
        )
        self.use_folds = button(
            "Back to folds", partial(self.work, "going back to folds", training.use_folds)
        )
        self.letter_case = Chooser("Letter case in the features", "Letter case…")
        self.features = self.wired(TickList())
        self.usual = button("Usual", partial(self.send, "choosing the features", use_default_features))
        self.none = button("None", partial(self.send, "choosing the features", use_only, frozenset()))
        self.ticks = {each: QCheckBox(each.title) for each in models.LEARNERS}
        self.settings = {
            (each, setting.key): Field(
                f"{each.title}: {setting.title.lower()}",
                models.parser_of(setting),
                setting.hint,
                optional=True,
                width=4 if setting.default else 7,
            )
            for each in models.LEARNERS
            for setting in each.settings
        }
        self._lay_out()

        for learner, tick in self.ticks.items():
            tick.clicked.connect(partial(self._switch, learner))
        for (learner, key), field in self.settings.items():
            self.bind(field, partial(tune, learner, key))
        self.group.chosen.connect(
            lambda name: self.work("choosing the group", partial(training.set_group, name))
        )
        self.bind_choice(self.letter_case, "choosing about letter case", TrainingSettings.ignore_case.set)
        self._jobs = runner.jobs
        runner.jobs.changed.connect(self._follow_jobs)

    def _lay_out(self) -> None:
        column = self.column
        column.setSpacing(4)
        for each in (
            self.headline,
            self.sentence,
            Row(self.train, self.score, self.remove),
            self.results,
            self.notes,
        ):
            column.addWidget(each)
        column.addWidget(Complaints([*self.settings.values(), self.folds, self.seed]))
        add_heading(column, "Learners")
        self._setting_rows = {}
        for learner, tick in self.ticks.items():
            items: list[str | Field] = []
            for setting in learner.settings:
                self.settings[learner, setting.key].setPlaceholderText(models.default_text(setting))
                items += [setting.title, self.settings[learner, setting.key]]
            # One setting fits beside its learner.
            is_beside = len(learner.settings) == 1
            row = self._setting_rows[learner] = Row(None, *items)
            self.stack(*([Row(tick, row)] if is_beside else [tick, row]))
        add_heading(column, "Validation")
        self._folds_row = Row("Folds", self.folds, self.group, "Seed", self.seed)
        column.addWidget(self._folds_row)
        column.addWidget(Row(self.test_file, self.use_folds))
        self._heading = Prose(role=MUTED, bold=True)
        column.addWidget(heading := Row(self._heading, self.usual, self.none))
        heading.stretch(self._heading)
        column.addWidget(self.letter_case)
        column.addWidget(self.features, 1)

    def present(self, project: Project, finding: Finding) -> None:
        settings = project.settings(TrainingSettings)
        self.headline.say(finding.headline)
        self.sentence.say(" ".join(finding.sentences))
        self.notes.say("\n".join(finding.notes))
        self.results.show_table(finding.table("trained"))
        self.score.setEnabled(models.current_name(project, self.result) is not None)
        self.remove.setEnabled(models.removable_name(project, self.result) is not None)
        for learner, tick in self.ticks.items():
            tick.setChecked(learner in settings.learners)
            self._setting_rows[learner].setVisible(learner in settings.learners)
        for (learner, key), field in self.settings.items():
            value = settings.settings_of(learner).get(key)
            field.show_value("" if value is None else shortest(value))
        self.group.offer(models.group_options(project), project.roles.group)
        self._folds_row.show_only_if(project.data.training_file is None, self.folds, self.group)
        self.use_folds.setVisible(project.data.training_file is not None)
        self.letter_case.setVisible(models.asks_about_case(project, self.result))
        self.letter_case.offer(CASE_OPTIONS, settings.ignore_case)
        if table := finding.table("features"):
            self._heading.say(table.title)
            self.features.show_table(table)

    def _switch(self, learner: object) -> None:
        self.send("choosing the learners", switch_learner, learner)

    def _train(self) -> None:
        self.work("training", training.train_ticked, training_outcome)

    def _remove(self) -> None:
        if name := models.removable_name(self.project, self.result):
            self.work("removing a model", partial(training.remove_model, name))

    def _follow_jobs(self) -> None:
        is_training = any(job.label == "Training" for job in self._jobs.running)
        self.train.setText("Training…" if is_training else "&Train")


def _use_test_file(test: Dataset) -> Work:
    return Work("using a test file", partial(training.use_test_file, test))
