"""Where data come from."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Pasted:
    """What stands for a file when its content came by the clipboard."""

    name: str
    content: bytes = field(repr=False)


Source = Path | Pasted
