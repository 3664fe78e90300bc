"""Slides as one web page, which needs no network and no Python."""

from hvgui.export.web.document import write_web_page

__all__ = ["write_web_page"]
