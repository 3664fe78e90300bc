"""Scenes: a panel with its parameters, and what comes of evaluating one."""

from hvgui.lecture.scene import Outcome, Scene, evaluate

__all__ = ["Outcome", "Scene", "evaluate"]
