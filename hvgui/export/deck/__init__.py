"""Slides as a PowerPoint deck, laid out as our own are.

Titles, notes and words without mathematics are text that can be edited. The rest of a slide is one
picture. Pages are measured in pixels, and a deck in EMUs, of which a point has 12,700.
"""

from hvgui.export.deck.blank import check_slide_size
from hvgui.export.deck.slides import write_deck

__all__ = ["check_slide_size", "write_deck"]
