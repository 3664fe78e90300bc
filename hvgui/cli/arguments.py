"""The grammar of the command line."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from typing import NoReturn

from hvgui import __version__
from hvgui.base.errors import InputError

_OTHER_COMMANDS = """\
without a display:
  hvgui list [PANEL] [--json]           panels, presets and parameters
  hvgui run PANEL [OPTIONS]             print the readouts as one JSON object
  hvgui export PANEL [OPTIONS] -o OUT   write a PDF, SVG, PNG or CSV file
"""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def _add_scene_options(parser: ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="NAME", help="start from this preset")
    parser.add_argument("--data", metavar="PATH", help="a table of your own")
    parser.add_argument(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="set a parameter; repeatable; a list is comma-separated",
    )


def _window() -> ArgumentParser:
    parser = _Parser(
        prog="hvgui",
        description="Inference with hidden variables in vision. Opens the window.",
        epilog=_OTHER_COMMANDS,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "target", metavar="PANEL | FILE", nargs="?", help="a panel or table to open"
    )
    parser.add_argument("--version", action="version", version=f"hvgui {__version__}")
    _add_scene_options(parser)
    return parser


def _list() -> ArgumentParser:
    parser = _Parser(prog="hvgui list", description="List panels, presets and parameters.")
    parser.add_argument("target", metavar="PANEL", nargs="?")
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _run() -> ArgumentParser:
    parser = _Parser(prog="hvgui run", description="Print a panel's readouts as one JSON object.")
    parser.add_argument("target", metavar="PANEL")
    _add_scene_options(parser)
    return parser


def _export() -> ArgumentParser:
    parser = _Parser(prog="hvgui export", description="Write a panel's figure to a file.")
    parser.add_argument("target", metavar="PANEL")
    _add_scene_options(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT", required=True, help="ends in .pdf, .svg, .png or .csv"
    )
    parser.add_argument("--plot", metavar="NAME", help="only this plot")
    parser.add_argument("--size", default="slide", help="slide (the default), half-slide or column")
    parser.add_argument("--theme", default="light", help="light (the default) or dark")
    return parser


PARSERS = {"list": _list, "run": _run, "export": _export}


def parse_arguments(argv: Sequence[str]) -> Namespace:
    if argv and argv[0] in PARSERS:
        return PARSERS[argv[0]]().parse_args(argv[1:], Namespace(command=argv[0]))
    return _window().parse_args(argv, Namespace(command="window"))
