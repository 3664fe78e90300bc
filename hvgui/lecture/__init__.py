"""Scenes and lectures: what they are, what comes of evaluating them, and their files."""

from hvgui.lecture.evaluation import Outcome, evaluate
from hvgui.lecture.scene import BadScene, Entry, Lecture, Scene, Sweep

__all__ = ["BadScene", "Entry", "Lecture", "Outcome", "Scene", "Sweep", "evaluate"]
