"""Real keys, sent to the program under Wayland. `make test-wayland` runs it."""

import os
import sys
from pathlib import Path

import pytest

from tests.platforms.outside import running, saved_scene, wait_for, xdotool

pytestmark = pytest.mark.skipif("WAYLAND_DISPLAY" not in os.environ, reason="it is about Wayland")

MAIN = Path(__file__).parents[2] / "main.py"


@pytest.fixture
def takes_keys(tmp_path):
    """Opens the window, and tells whether the keys for Next Preset change its scene."""

    def turn_preset(seconds):
        before = saved_scene(tmp_path)
        xdotool("key", "ctrl+Down")
        return wait_for("the next preset", lambda: saved_scene(tmp_path) != before, seconds)

    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    del environment["DISPLAY"]  # so that it cannot fall back on X11
    with running([sys.executable, str(MAIN), "own-model"], env=environment):
        wait_for("the first autosave", lambda: saved_scene(tmp_path))
        xdotool("sleep", 2)
        assert turn_preset(20)
        yield turn_preset


def test_keys_work_through_full_screen_and_back(takes_keys):
    for _ in range(2):
        xdotool("key", "F11", "sleep", 1)
        assert takes_keys(20)


def test_keys_work_after_a_presentation(takes_keys):
    for _ in range(2):
        xdotool("key", "F5", "sleep", 3, "key", "Escape", "sleep", 2)
        assert takes_keys(20)
