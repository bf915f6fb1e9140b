"""`rocviz`: serve the dashboard."""

import argparse

from rocviz.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", metavar="H", help="address to listen on (default 127.0.0.1: this machine only)"
    )
    parser.add_argument("--port", metavar="P", type=int, help="port to listen on (default 8501)")


def run(arguments: argparse.Namespace) -> None:
    if arguments.port is not None and not 0 < arguments.port < 65536:
        raise InputError(f"The port is {arguments.port}. Use a number from 1 to 65535.")
    from rocviz.ui.server.launch import serve

    serve(arguments.host, arguments.port)
