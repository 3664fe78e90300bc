"""python -m tests.manual.gallery: write docs/gallery.md, and export each panel's opening figure."""

import tempfile
from pathlib import Path

from PIL import Image

import hvgui
from hvgui.panels import TOPICS

PATH = Path(__file__).parents[2] / "docs" / "gallery.md"
_INTRODUCTION = """\
# The panels

Each as it opens, exported as a slide. `hvgui PANEL` opens one, and the [reference](reference.md)
lists its presets. `make docs` writes this page.
"""
_LESSONS = {
    "phase-space": (
        "Maximising over a hidden variable sees a ridge's height; integrating also sees its width."
    ),
    "marginals": "The likeliest pair need not hold the likeliest value.",
    "gbr": "Two shapes give one image, and the one that tolerates more lights is likelier.",
    "laplace": "Evidence is a peak's height times its width, until the peak is flat or double.",
    "detection": "One can be sure of a signal without being sure of any one signal.",
    "robust": "Summing out “is this an outlier?” leaves a robust loss. It opens your own column.",
    "search": "An ideal observer errs more among more items, and its search is asymmetric.",
    "manhattan": (
        "Pixels whose labels are all hidden still give the camera's angle. It opens your "
        "photograph."
    ),
    "em": "EM is alternating descent on one free energy. It fits your own table.",
    "stop-sign": (
        "EM matches a template to points, and a failed search differs from misleading data."
    ),
    "mean-field": "Pretending that labels are independent gives a bound, and overconfidence.",
    "max-margin": (
        "Cool logistic regression, tell it the loss, and it becomes the SVM. It fits your own "
        "table."
    ),
    "latent-svm": "With a hidden place, the same cooling turns EM into the latent SVM.",
    "labeling": (
        "On a tree, the best of all label maps can be found, and so learnt. It opens your "
        "photograph."
    ),
    "motion": (
        "Local matches are ambiguous, and a learnt prior settles them. It opens your two frames."
    ),
    "parsing": (
        "An AND/OR graph holds a hundred bodies for the price of a few. It opens your photograph."
    ),
    "parts": (
        "An object's kind, and its parts' places, can be learnt without being told. It opens your "
        "photograph."
    ),
}


def page():
    parts = [_INTRODUCTION]
    for topic, titles in TOPICS.items():
        parts.append(f"## {topic}\n")
        for panel_id, title in titles.items():
            picture = f"![The {title} panel's opening figure](images/{panel_id}.webp)"
            parts.append(f"### {title} (`{panel_id}`)\n\n{_LESSONS[panel_id]}\n\n{picture}\n")
    return "\n".join(parts)


def main():
    PATH.write_text(page(), "utf-8")
    with tempfile.TemporaryDirectory() as folder:
        for panel_id in _LESSONS:
            hvgui.run(panel_id).export(slide := Path(folder, "slide.png"))
            with Image.open(slide) as picture:
                picture.reduce(2).save(PATH.parent / "images" / f"{panel_id}.webp", quality=90)


if __name__ == "__main__":
    main()
