"""Starts the window, or hands a subcommand to the engine without importing Qt."""

import gc
import sys

from engine.cli import arguments


class _WithoutPandas:
    """An import hook. Arrow and scikit-learn load pandas if they can, which only slows the start."""

    HIDES_PANDAS = True
    """Spark's adapter finds the hook by this, and takes it out."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def main() -> int:
    """The command `isoline`."""
    sys.meta_path.insert(0, _WithoutPandas())
    if arguments.opens_window(sys.argv[1:]):
        return window()

    from engine.cli.interrupts import end_soon_after_ctrl_c
    from engine.cli.run import run_command

    end_soon_after_ctrl_c()
    # Imports make many objects and little garbage, and at the end there is no need to look for any.
    gc.set_threshold(50_000)
    status = run_command(sys.argv[1:])
    gc.freeze()
    return status


def window(*, is_detached: bool = False) -> int:
    """Also the entry point `isoline-window`, which Windows starts without a console."""
    sys.meta_path.insert(0, _WithoutPandas())
    from gui.system_libraries import why_no_window

    if reason := why_no_window():
        print(f"isoline: {reason}", file=sys.stderr)
        return 2

    gc.disable()  # The window collects on a timer of its own, and the imports are quicker without.
    from gui.app import run_window

    return run_window(sys.argv[1] if len(sys.argv) > 1 else None, is_detached=is_detached)


if __name__ == "__main__":
    sys.exit(main())
