"""Where a bundle starts."""

import multiprocessing
import sys

from hvgui.base.streams import prepare_streams
from hvgui.cli import main

if __name__ == "__main__":
    prepare_streams()
    multiprocessing.freeze_support()  # a job's child process is this same program, started again
    sys.exit(main())
