"""The entry point: hands the arguments to one command, and turns bad input into one message."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import NoReturn

from rocviz.cli.streams import forgiving_streams
from rocviz.core.errors import InputError

COMMANDS = {
    "select": "choose a model and threshold from a file of scores",
    "apply": "flag a file's rows by a decision record",
    "check": "see whether a decision still works on new rows",
    "study": "run the selection study",
    "sampling": "run the sampling study",
    "data": "list or fetch the built-in data sets",
}
"""Each is a module here with `add_arguments(parser)` and `run(arguments)`, loaded on use."""
_BRIEF = ("select", "apply", "check")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


@forgiving_streams()
def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser: argparse.ArgumentParser
    try:
        if words and words[0] in COMMANDS:
            name = words.pop(0)
            parser = _Parser(f"rocviz {name}", description=COMMANDS[name].capitalize() + ".")
        else:
            name = "serve"
            parser = _dashboard_parser()
        with _started_quickly() if name in _BRIEF else nullcontext():
            command = import_module(f"rocviz.cli.{name}")
            command.add_arguments(parser)
            return command.run(parser.parse_args(words)) or 0
    except InputError as error:
        print(f"rocviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


@contextmanager
def _started_quickly() -> Iterator[None]:
    """Searching the loaded modules for garbage, and BLAS's idle threads, slow a brief run."""
    if "numpy" not in sys.modules:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _dashboard_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    return _Parser(
        "rocviz",
        usage="rocviz [--host H] [--port P]\n       rocviz COMMAND ...",
        description="Which model and threshold should run? With no command, serves the dashboard.",
        epilog=f"commands (each has its own --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
