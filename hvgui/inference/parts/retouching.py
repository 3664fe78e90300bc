"""The pyramid and the matches of a picture that differs in one box from a picture already seen.

Only what the box can reach is computed again. The results are those of starting afresh.
"""

from dataclasses import replace

import numpy as np

from hvgui.base.arrays import Floats, Ints, Pixels
from hvgui.inference import hog
from hvgui.inference.parts import tree
from hvgui.inference.parts.pyramid import COARSE, Level, Pyramid, level_of

# A cell's features depend on pixels up to one and a half cells and one pixel beyond it.
_REACH = 2  # coarse cells
_OUTWARDS = np.array([[-1], [1]])  # added to a box, it moves every side out by one


def _slices(box: Ints) -> tuple[slice, ...]:
    """Return the rows and columns of a box: ((top, left), (bottom, right))."""
    return tuple(map(slice, *box.tolist()))


def _paste(target: Floats, patch: Floats, top: int, left: int) -> None:
    """Copy a patch into the target's last two axes, leaving out what falls beyond them."""
    patch = patch[..., max(-top, 0) :, max(-left, 0) :]
    window = target[..., max(top, 0) :, max(left, 0) :][..., : patch.shape[-2], : patch.shape[-1]]
    window[...] = patch[..., : window.shape[-2], : window.shape[-1]]


def _retouched_level(level: Level, small: Pixels, box: Floats) -> Level:
    """Return the level with its features renewed about a box of its resized picture."""
    cells = np.ceil(np.divide(small.shape[:2], COARSE)).astype(int)
    if (cells <= 4 * _REACH).any():  # it may have been extended, and little would be saved
        return level_of(small, level.scale)
    touched = np.array([np.floor(box[0] / COARSE), np.ceil(box[1] / COARSE)], int)
    changed = (touched + _REACH * _OUTWARDS).clip(0, cells)
    needed = (changed + _REACH * _OUTWARDS).clip(0, cells)
    patches = hog.hog(small[_slices(COARSE * needed)], COARSE, COARSE // 2)
    coarse = level.coarse.copy()
    fine = level.fine.copy()
    for features, patch, fineness in zip((coarse, fine), patches, (1, 2), strict=True):
        border = (len(features) - fineness * cells[0]) // 2
        renewed = patch[_slices(fineness * (changed - needed[0]))]
        features[_slices(fineness * changed + border)] = renewed
    return Level(level.scale, coarse, fine)


def retouched_pyramid(pyramid: Pyramid, pixels: Pixels, box: Ints) -> Pyramid:
    """Return the pyramid of `pixels`, given that of a picture that differs only inside a box.

    The box is ((top, left), (bottom, right)), in pixels.
    """
    # The whole picture is resized, since Pillow would round a crop of it differently.
    copies = hog.scaled_copies(pixels, [level.scale for level in pyramid.levels])
    levels = []
    for level, small in zip(pyramid.levels, copies, strict=True):
        # Resizing spreads a change by a pixel of the picture or of the copy, whichever is larger.
        reached = (box + _OUTWARDS) * np.divide(small.shape[:2], pixels.shape[:2]) + _OUTWARDS
        levels.append(_retouched_level(level, small, reached))
    return replace(pyramid, levels=tuple(levels))


def retouched_matches(w: Floats, level: Level, before: Level, found: list[Floats]) -> list[Floats]:
    """Return `tree.matches` of a level, given those that were `found` in it as it was before."""
    # The roots are few, and so large that most of them see any change.
    matches = tree.matches(w[:, : tree.RIGID_SIZE], level)
    if len(found) == 1:
        return matches
    differs = level.fine != before.fine
    rows = np.flatnonzero(differs.any(axis=(1, 2)))
    columns = np.flatnonzero(differs.any(axis=0).any(axis=1))
    if not len(rows):
        return [*matches, *found[1:]]
    changed = np.array([[rows[0], columns[0]], [rows[-1] + 1, columns[-1] + 1]])
    for (templates, rests), old in zip(tree.lower_layers(w), found[1:], strict=True):
        overhang = np.subtract(templates.shape[2:4], 1)
        needed = (changed + _OUTWARDS * overhang).clip(0)
        patches = tree.node_responses(level.fine[_slices(needed)], templates)
        layer = old.copy()
        for node, (top, left) in enumerate((needed[0] - rests).tolist()):
            _paste(layer[:, node], patches[:, node], top, left)
        matches.append(layer)
    return matches
