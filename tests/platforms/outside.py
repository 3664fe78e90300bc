"""Driving a running hvgui from outside, as a user does. It needs only Python and xdotool."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

PATIENCE_S = 90


def xdotool(*words: object) -> str:
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout


def wait_for(what: str, find: Callable[[], Any], seconds: float = PATIENCE_S) -> Any:
    """Return what `find` returns, once that is something."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}.")
        time.sleep(0.2)
    return found


def window_named(pattern: str) -> str:
    return xdotool("search", "--onlyvisible", "--limit", 1, "--name", pattern).strip()


def saved_scene(home: Path) -> dict[str, Any]:
    """Return the active pane's scene, as the autosave under `home` has it."""
    for file in home.rglob("state.json"):
        with suppress(OSError):  # it is being replaced
            state = json.loads(file.read_text("utf-8"))
            pane = next(each for each in state["panes"] if each["id"] == state["active"])
            return pane["slide"]["scenes"][0]
    return {}


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()
