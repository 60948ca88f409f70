"""What Isoline remembers between runs, outside any project."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

MAX_RECENT = 10


def _text(key: str) -> str:
    return str(QSettings().value(key, ""))


def recent_files() -> list[Path]:
    stored = QSettings().value("recent", [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def remember_file(path: Path) -> None:
    recent = [path, *(other for other in recent_files() if other != path)]
    QSettings().setValue("recent", [str(each) for each in recent[:MAX_RECENT]])
    remember_folder(path.parent)


def forget_files() -> None:
    QSettings().remove("recent")


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))


def last_folder() -> Path:
    return Path(_text("folder") or Path.cwd())


def remember_folder(folder: Path) -> None:
    QSettings().setValue("folder", str(folder))


def dark_theme() -> bool | None:
    """None follows the system."""
    return {"dark": True, "light": False}.get(_text("theme"))


def remember_theme(dark: bool | None) -> None:
    QSettings().setValue("theme", "system" if dark is None else "dark" if dark else "light")


def stored_bytes(key: str) -> QByteArray:
    stored = QSettings().value(key)
    return stored if isinstance(stored, QByteArray) else QByteArray()


def remember_bytes(key: str, value: QByteArray) -> None:
    QSettings().setValue(key, value)
