"""Starts the window, or hands a subcommand to the engine without importing Qt."""

import gc
import sys

from engine.cli import arguments


def main() -> int:
    words = sys.argv[1:]
    if arguments.opens_window(words):
        gc.disable()  # The window collects on a timer of its own, and the imports are quicker without.
        from gui.app import run_window

        return run_window(words[0] if words else None)

    from engine.cli.run import run_command

    return run_command(words)


if __name__ == "__main__":
    sys.exit(main())
