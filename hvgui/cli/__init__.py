"""The command line: arguments in, exit status out."""

import gc
import os
import sys
from collections.abc import Sequence

from hvgui.base.errors import InputError
from hvgui.base.streams import prepare_streams, report_failure
from hvgui.cli.arguments import parse_arguments

_BLAS_THREADS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the program, and return its exit status."""
    # Spare BLAS threads spin against the painting. This must come before numpy loads.
    for variable in _BLAS_THREADS:
        os.environ.setdefault(variable, "1")
    prepare_streams()
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        if arguments.command == "window":
            gc.disable()  # it would slow the imports, and the window does its own collecting
        from hvgui.cli.commands import carry_out

        return carry_out(arguments)
    except InputError as error:
        report_failure(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
