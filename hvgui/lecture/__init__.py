"""Slides and lectures: their words and steps, their file and its migrations."""

from hvgui.lecture.slides import BuildStep, Lecture, Slide, SlideState, UnreadableSlide
from hvgui.lecture.words.text import SlideText

__all__ = ["BuildStep", "Lecture", "Slide", "SlideState", "SlideText", "UnreadableSlide"]
