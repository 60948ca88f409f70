"""Asks where the rows lie: it lists a database's tables, and previews a table or a query."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from engine.analyses.common.row_table import preview
from engine.data.sources.address import Address, Engine, address_of, is_server
from engine.data.sources.reading import Glimpse, glimpse
from engine.formatting import plural
from engine.refusal import Refusal
from gui.dialogs.files import ask_file_to_open
from gui.jobs import Job, Jobs
from gui.widgets.fields import button
from gui.widgets.job_bar import JobBar
from gui.widgets.rows import Row
from gui.widgets.tables.long_table import LongTable
from gui.widgets.text import ALERT, MUTED, Prose

_HELP = "The rows stay where they are. Isoline fetches counts and a sample, and never saves the password."


class ConnectDialog(QDialog):
    """It connects to nothing until Connect or OK is pressed."""

    chosen = Signal(Address)

    def __init__(self, parent: QWidget, jobs: Jobs, title: str, known: Address | None = None) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._job: Job | None = None
        self._table = known.table if known else ""
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.address = QLineEdit(str(known.place) if known else "")
        self.address.setPlaceholderText(
            "postgresql://user@host/database, sc://host, a .duckdb file, or scores/*.parquet"
        )
        self.password = QLineEdit(dict(known.secrets).get(_secret_name(known), "") if known else "")
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.password.setMaximumWidth(160)
        self.query = QPlainTextEdit(known.query if known else "")
        self.query.setPlaceholderText("Or a query, in place of a table. Local files are called data.")
        self.query.setTabChangesFocus(True)
        self.query.setMaximumHeight(5 * self.fontMetrics().lineSpacing())
        self.tables = QListWidget()
        for each, name in (
            (self.address, "Address"),
            (self.password, "Password"),
            (self.query, "Query"),
            (self.tables, "Tables"),
        ):
            each.setAccessibleName(name)
        self.browse = button("&File…", partial(ask_file_to_open, self, ("All files (*)",), self._take_path))
        self.look = button("&Connect", self._look, "List the tables, and show the first rows.")
        self.in_memory = QCheckBox("Read it all into &memory")
        self.in_memory.setToolTip("Every panel then has every row, and groups are allowed for.")
        self.rows = LongTable(sortable=False)
        self.summary = Prose(role=MUTED)
        self.problem = Prose(role=ALERT)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self._lay_out()

        self.summary.say(_HELP)
        self._follow_address()
        self.address.textEdited.connect(self._forget_tables)
        self.address.textChanged.connect(self._follow_address)
        self.tables.currentTextChanged.connect(self._choose_table)
        self.buttons.accepted.connect(partial(self._look, then_accepts=True))
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: self._jobs.drop(self._job))
        self.resize(min(980, parent.width() - 40), min(560, parent.height() - 60))

    def _lay_out(self) -> None:
        self.rows.setFrameShape(self.tables.frameShape())
        middle = QSplitter(childrenCollapsible=False)
        middle.addWidget(self.tables)
        middle.addWidget(self.rows)
        middle.setSizes([220, 700])
        progress = JobBar(self._jobs)
        progress.cancel.hide()
        closing = QHBoxLayout()
        for each in (self.in_memory, progress):
            closing.addWidget(each)
        closing.addWidget(self.buttons, 1)
        column = QVBoxLayout(self)
        column.addWidget(Row("Address", self.address, self.browse, "Password", self.password, self.look))
        column.addWidget(middle, 1)
        column.addWidget(self.query)
        column.addWidget(self.problem)
        column.addWidget(self.summary)
        column.addLayout(closing)

    def _take_path(self, path: Path) -> None:
        self.address.setText(str(path))
        self._forget_tables()
        self._look()

    def _follow_address(self) -> None:
        text = self.address.text().strip()
        self.in_memory.setVisible(bool(text) and not is_server(text))

    def _forget_tables(self) -> None:
        self._table = ""
        self.tables.clear()

    def _choose_table(self, name: str) -> None:
        if name and name != self._table:
            self._table = name
            self.query.clear()
            self._look()

    def _typed(self) -> Address:
        """A password in the address moves to its own field, where it is hidden."""
        if not (text := self.address.text().strip()):
            raise Refusal("Type an address, or choose a file.")
        query = self.query.toPlainText().strip()
        address = address_of(text, "" if query else self._table, query)
        if isinstance(address.place, Path):
            return replace(
                address,
                place=address.place.expanduser(),
                engine=Engine.MEMORY if self.in_memory.isChecked() else Engine.DUCKDB,
            )
        key = _secret_name(address)
        secrets = {key: self.password.text(), **dict(address.secrets)}
        if secrets.keys() == {key}:
            self.address.setText(address.place)
            self.password.setText(secrets[key])
        return replace(address, secrets=tuple(each for each in secrets.items() if each[1]))

    def _look(self, *, then_accepts: bool = False) -> None:
        self._jobs.drop(self._job)
        self.problem.say("")
        try:
            address = self._typed()
        except Refusal as refusal:
            self._refuse(refusal)
            return
        if then_accepts and address.engine is Engine.MEMORY:
            self._finish(address)
            return
        self._job = self._jobs.start(
            "Connecting", partial(glimpse, address), partial(self._show, then_accepts), self._refuse
        )

    def _show(self, then_accepts: bool, found: Glimpse) -> None:
        if then_accepts and found.rows:
            self._finish(found.address)
            return
        self._table = found.address.table
        self.tables.blockSignals(True)
        self.tables.clear()
        self.tables.addItems(found.tables)
        self.tables.setCurrentRow(found.tables.index(self._table) if self._table in found.tables else -1)
        self.tables.blockSignals(False)
        self.rows.show_table(preview(found.rows) if found.rows else None)
        if found.rows:
            self.summary.say(
                f"The first {plural(found.rows.rows, 'row')}, in {plural(len(found.rows.columns), 'column')}."
            )
        else:
            self.summary.say(f"{plural(len(found.tables), 'table')}. Choose one, or type a query.")

    def _refuse(self, refusal: Refusal) -> None:
        self.rows.show_table(None)
        self.problem.say(str(refusal))

    def _finish(self, address: Address) -> None:
        self.accept()
        self.chosen.emit(address)


def _secret_name(address: Address) -> str:
    return "token" if address.engine is Engine.SPARK else "password"
