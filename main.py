"""Starts the window, or hands a subcommand to the engine without importing Qt."""

import sys

from engine.cli import arguments


def main() -> int:
    words = sys.argv[1:]
    if arguments.opens_window(words):
        from gui.app import run_window

        return run_window(words[0] if words else None)

    from engine.cli.run import run_command

    return run_command(words)


if __name__ == "__main__":
    sys.exit(main())
