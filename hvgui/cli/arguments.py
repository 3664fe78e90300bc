"""The grammar of the command line."""

import os
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from typing import NoReturn

from hvgui.base.errors import InputError
from hvgui.base.numerals import parse_number
from hvgui.base.version import __version__

_OTHER_COMMANDS = """\
without a display:
  hvgui list [PANEL] [--json]           panels, presets and parameters
  hvgui run TARGET [OPTIONS]            print the readouts as one JSON object
  hvgui export TARGET [OPTIONS] -o OUT  write a picture, table, animation or scene

A TARGET is a panel, a saved .hvgui file, or a .py file that defines PANEL.
"""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def number(text: str) -> float:
    """Read a number. argparse names this function when it refuses one."""
    return parse_number(text)


def _add_scene_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scene", "--slide", metavar="N", type=int, help="this slide of a lecture, from 1"
    )
    parser.add_argument(
        "--panel",
        metavar="FILE",
        action="append",
        help="load this .py file first, for a lecture that uses its panel; repeatable",
    )
    parser.add_argument("--preset", metavar="NAME", help="start from this preset")
    parser.add_argument("--data", metavar="PATH", help="a table or picture of your own")
    parser.add_argument(
        "--read",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="how to read it: separator, decimal, header, rows, row_names, encoding, sheet or "
        "series; repeatable",
    )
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
        "target",
        metavar="PANEL | FILE",
        nargs="?",
        help="a panel, a panel's .py file, a lecture, a table or a picture to open",
    )
    parser.add_argument("--present", action="store_true", help="start full screen")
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
    parser.add_argument("target", metavar="TARGET")
    _add_scene_options(parser)
    return parser


def _add_style_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--size",
        default="slide",
        help="slide (the default), half-slide, column, or as in 8.6x6cm; also mm, in, pt and px",
    )
    parser.add_argument("--theme", default="light", help="light (the default), dark or print")
    parser.add_argument("--font", default="sans", help="sans (the default) or serif")
    for flag, metavar, help in (
        ("--font-size", "POINTS", "of the tick labels; other text follows"),
        ("--dpi", "N", "the resolution of a PNG, and of pictures in a PDF or SVG"),
        ("--duration", "SECONDS", "of an animation"),
        ("--fps", "N", "frames a second of an animation"),
    ):
        parser.add_argument(flag, metavar=metavar, type=number, help=help)
    parser.add_argument("--transparent", action="store_true", help="no background")
    parser.add_argument(
        "--bare", action="store_true", help="plots only: no headline, equation, note or caption"
    )


def _export() -> ArgumentParser:
    parser = _Parser(prog="hvgui export", description="Write a panel's figure to a file.")
    parser.add_argument("target", metavar="TARGET")
    _add_scene_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        required=True,
        help=(
            "a .pdf, .svg, .png, .csv, .gif, .mp4, .pptx, .html or .hvgui file; numbered frames, "
            "as in em-%%03d.png; or a folder/"
        ),
    )
    parser.add_argument("--format", default="pdf", help="of the files in a folder; pdf by default")
    parser.add_argument(
        "--sweep",
        metavar="NAME=FROM:TO",
        help="animate this parameter, give it a web page's slider, or plot a readout against it",
    )
    parser.add_argument("--readout", metavar="NAME", help="the readout to plot against the sweep")
    parser.add_argument("--with-data", action="store_true", help="let a picture carry your data")
    parser.add_argument(
        "--each-step", action="store_true", help="a page for each build step, not for each slide"
    )
    parser.add_argument(
        "--notes", action="store_true", help="with the speaker's notes, on A4 or in a web page"
    )
    parser.add_argument("--plot", metavar="NAME[,NAME]", help="only these plots")
    parser.add_argument(
        "--limits",
        action="append",
        metavar="PLOT.x=LOW:HIGH",
        help="the limits of a plot's x or y axis; may be repeated",
    )
    parser.add_argument(
        "--label",
        action="append",
        metavar="PLOT.x=TEXT",
        help="your own words for a plot's x, y or title, with $maths$; may be repeated",
    )
    _add_style_options(parser)
    return parser


PARSERS = {"list": _list, "run": _run, "export": _export}


def parse_arguments(argv: Sequence[str]) -> Namespace:
    if argv and argv[0] in PARSERS:
        arguments = PARSERS[argv[0]]().parse_args(argv[1:], Namespace(command=argv[0], panel=[]))
    else:
        arguments = _window().parse_args(argv, Namespace(command="window", panel=[]))
    for name in ("target", "data", "output"):  # Windows shells leave a "~" as it is
        if path := getattr(arguments, name, None):
            setattr(arguments, name, os.path.expanduser(path))  # noqa: PTH111  (a last "/" matters)
    return arguments
