"""The `markerbench` command: the window, or one of the batch commands."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from markerbench import __version__
from markerbench.notices import InputError
from markerbench_app.screen import has_screen, require_drawing_libraries

_COMMANDS = ("inspect", "compare", "predict")
_EXAMPLE_FOLDER = "markerbench-example"


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        if arguments and arguments[0] in _COMMANDS:
            return _run_command(arguments)
        return _open_window(arguments)
    except InputError as error:
        print(f"markerbench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `markerbench compare … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _run_command(arguments: Sequence[str]) -> int:
    # Imported here and below, so that neither door waits for what only the other needs.
    from markerbench_app.cli import run

    run(arguments)
    return 0


def _open_window(arguments: Sequence[str]) -> int:
    parser = ArgumentParser(
        prog="markerbench",
        description="Open the Markerbench window.",
        epilog=f"Without a window: markerbench {{{','.join(_COMMANDS)}}} --help",
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a table or a project")
    parser.add_argument("--example", action="store_true", help="compare the simulated study")
    parser.add_argument(
        "--self-test", type=Path, metavar="DIR", help="try every part, and report in a new folder"
    )
    parser.add_argument("--version", action="version", version=f"Markerbench {__version__}")
    options = parser.parse_args(arguments)
    if options.self_test:
        require_drawing_libraries()
        from markerbench_app.self_test.runner import self_test

        return self_test(options.self_test.resolve(), offscreen=not has_screen())
    if has_screen():
        from markerbench_app.launch import open_window

        return open_window(options.files, options.example)
    if not options.example:
        raise InputError(
            "There is no display, so the window cannot open. To work without one, run: "
            "markerbench compare TABLE --out FOLDER"
        )
    print(f"There is no display, so the example's results go to the folder {_EXAMPLE_FOLDER}.")
    return _run_command(["compare", "--example", "--out", _EXAMPLE_FOLDER])
