"""A deck with no slides yet, in the size, colours and font of a style."""

from datetime import UTC, datetime
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.oxml import serialize_part_xml
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.util import Pt

from hvgui.base.errors import InputError
from hvgui.export.style import POINTS_PER_INCH, PageStyle
from hvgui.figure.style.colour import Colour
from hvgui.figure.style.theme import Role, Theme, series
from hvgui.figure.text.fonts import FAMILY

# What PowerPoint allows.
_SIDE_INCHES = 1, 56
_FONT_POINTS = 1, 4000

_SERIF_FAMILY = "Times New Roman"  # few machines have STIX, which is a Times too

# The layouts that a slide may have.
WITH_WORDS = "Title and Content"
TITLE_ONLY = "Title Only"
BLANK = "Blank"


def check_slide_size(style: PageStyle) -> None:
    """Refuse a size that PowerPoint would not open."""
    size = style.page_size
    width = size.width / POINTS_PER_INCH
    height = size.height / POINTS_PER_INCH
    least, most = _SIDE_INCHES
    if not all(least <= round(side, 6) <= most for side in (width, height)):
        raise InputError(
            f"Each side of a PowerPoint slide must be from {least} to {most} inches "
            f"({2.54 * least:g} to {2.54 * most:g} cm), and this is {width:.4g} × {height:.4g}."
        )


def add_child(parent: Any, tag: str, **attributes: str) -> Any:
    child = parent.makeelement(qn(tag), attributes)
    parent.append(child)
    return child


def remove(element: Any) -> None:
    element.getparent().remove(element)


def font_size(points: float) -> Pt:
    least, most = _FONT_POINTS
    return Pt(min(max(round(points, 1), least), most))


def rgb(colour: Colour) -> RGBColor:
    return RGBColor(*colour)  # type: ignore[no-untyped-call]


def _drop_leftovers(deck: Any) -> None:
    """Take out what python-pptx's template says of its maker, and the layouts that we never use."""
    unwanted = (
        RELATIONSHIP_TYPE.THUMBNAIL,
        RELATIONSHIP_TYPE.EXTENDED_PROPERTIES,
        RELATIONSHIP_TYPE.PRINTER_SETTINGS,
    )
    for relationships in (deck.part.package._rels, deck.part.rels):
        for key, relationship in list(relationships.items()):
            if relationship.reltype in unwanted:
                relationships.pop(key)
    properties = deck.core_properties
    properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    for layout in list(deck.slide_layouts):
        if layout.name not in (WITH_WORDS, TITLE_ONLY, BLANK):
            deck.slide_layouts.remove(layout)
    for master in (deck.slide_master, deck.notes_master, *deck.slide_layouts):
        for shape in list(master.placeholders):
            if shape.placeholder_format.type == PP_PLACEHOLDER.DATE:
                remove(shape.element)


def _set_theme(master: Any, theme: Theme) -> None:
    """Give the deck our colours and typeface, so that slides added to it later match."""
    dark, light = (theme.paper, theme.ink) if theme.dark else (theme.ink, theme.paper)
    colours = {"dk1": dark, "lt1": light}
    colours["lt2" if theme.dark else "dk2"] = theme.text(Role.EXACT)
    colours["dk2" if theme.dark else "lt2"] = theme.chrome
    colours |= {f"accent{index + 1}": theme.stroke(series(index)) for index in range(6)}
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    root: Any = parse_xml(part.blob)
    for named in (root, *root.iter(*map(qn, ("a:clrScheme", "a:fontScheme", "a:fmtScheme")))):
        named.set("name", "hvgui")
    for name, colour in colours.items():
        slot = next(root.iter(qn(f"a:{name}")))
        slot.clear()
        add_child(slot, "a:srgbClr", val=str(rgb(colour)))
    for font in root.iter(qn("a:latin")):
        font.set("typeface", _SERIF_FAMILY if theme.serif else FAMILY)
    part.blob = serialize_part_xml(root)
    if theme.dark:
        swapped = {"bg1": "dk1", "tx1": "lt1", "bg2": "dk2", "tx2": "lt2"}
        master.element.find(qn("p:clrMap")).attrib.update(swapped)


def empty_deck(style: PageStyle) -> Any:
    deck: Any = Presentation()
    _drop_leftovers(deck)
    master = deck.slide_master
    _set_theme(master, style.colours)
    size = style.page_size
    across = Pt(size.width) / deck.slide_width
    down = Pt(size.height) / deck.slide_height
    for shape in master.placeholders:
        shape.left, shape.width = round(across * shape.left), round(across * shape.width)
        shape.top, shape.height = round(down * shape.top), round(down * shape.height)
    deck.slide_width = round(Pt(1) * size.width)
    deck.slide_height = round(Pt(1) * size.height)
    del deck.element.sldSz.attrib["type"]  # it says 4:3

    # The template's type is far larger than ours.
    shrinking = style.canvas().em / 24
    for font in master.element.xpath("p:txStyles//a:defRPr[@sz]"):
        font.set("sz", str(font_size(shrinking * int(font.get("sz")) / 100).centipoints))
    (title,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    title.set("algn", "l")
    title.find(qn("a:defRPr")).set("b", "1")
    next(title.iter(qn("a:schemeClr"))).set("val", "tx2")

    # python-pptx does not list the master of the notes, and some readers need it listed.
    listing = add_child(deck.element, "p:notesMasterIdLst")
    key = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    add_child(listing, "p:notesMasterId").set(qn("r:id"), key)
    deck.element.sldMasterIdLst.addnext(listing)
    return deck
