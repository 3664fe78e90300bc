"""`python -m hvgui`."""

import sys

from hvgui.cli import main

if __name__ == "__main__":
    sys.exit(main())
