"""Exporting slides to files. The window, the command line and Python all come through here."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hvgui.base.errors import InputError
from hvgui.base.progress import Progress, Work, part_of
from hvgui.base.writing import check_writable, write_atomically
from hvgui.export.film.animation import check_movie, write_frames, write_movie
from hvgui.export.formats import FORMATS, FigureExport, render
from hvgui.export.sheets import Sheet, sheet_page, sheets_of
from hvgui.export.style import PageStyle
from hvgui.figure.page import Page
from hvgui.lecture import Slide, SlideText, files
from hvgui.scene import Scene, Sweep, evaluate
from hvgui.scene.animation import Timing, step_scenes, sweep_scenes

MOVIES = {"gif": "GIF", "mp4": "MP4"}
WHOLE_LECTURES = {"pptx": "PowerPoint deck", "html": "Web page for students"}
_FRAME_NUMBER = re.compile(r"(%(?:0\d)?d)")


@dataclass(frozen=True)
class ExportTask(PageStyle):
    """Slides to export, where to, and how.

    `folder_format` is set when the path is a folder, which gets a file for each page. A page shows
    a slide as it ends or, with `each_step`, after one of its build steps. An animation runs through
    `sweep`, or else through the panel's steps, in `duration` seconds at `fps` frames a second.
    """

    slides: tuple[Slide, ...]
    path: Path
    folder_format: str | None = None
    sweep: Sweep | None = None
    duration: float | None = None
    fps: float | None = None
    words: bool = True
    each_step: bool = False
    notes: bool = False
    users_data: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        known = [*FORMATS, files.ENDING[1:]]
        if not self.folder_format:
            known += [*MOVIES, *WHOLE_LECTURES]
        if self.format not in known:
            endings = ", ".join(f".{name}" for name in known)
            raise InputError(
                f"Cannot tell the format for {self.path.name!r}. Use one of {endings}."
            )
        if not self.folder_format and self.format not in ("pdf", "hvgui", *WHOLE_LECTURES):
            self._check_one_page()
        if self.transparent and self.format in (*MOVIES, *WHOLE_LECTURES):
            raise InputError(f"A {self.format} file cannot be transparent. Use PNG, SVG or PDF.")
        if (self.duration, self.fps) != (None, None) and not self.animated:
            raise InputError(
                "A duration and a frame rate are for a GIF, an MP4 or numbered frames."
            )
        if not self.path.parent.is_dir():
            raise InputError(
                f"Cannot write {self.path}: the folder {self.path.parent} does not exist."
            )
        timing = self.timing  # which refuses a bad duration or frame rate
        if self.format in MOVIES:
            check_movie(self.format, self, timing)
        if self.format == "pptx":
            from hvgui.export.deck import check_slide_size

            check_slide_size(self)

    def _check_one_page(self) -> None:
        if len(self.slides) > 1:
            raise InputError(
                f"One {self.format} file cannot hold {len(self.slides)} slides. "
                "Choose one with --scene, or write to a folder."
            )
        if len(self.sheets) > 1:
            raise InputError(
                f"One {self.format} file cannot hold a page for each step. "
                "Write a PDF, or to a folder."
            )
        if self.animated or self.format == "csv":
            self.slides[0].only_scene(f"This {self.format} file")

    @property
    def timing(self) -> Timing:
        return Timing(self.duration, self.fps)

    @property
    def sheets(self) -> list[Sheet]:
        return list(sheets_of(self.slides, self.each_step and self.format != "hvgui"))

    def paths_for(self, sheet: Sheet) -> list[Path]:
        """Return the files of a page. As numbers, each of its scenes has a file."""
        if not self.folder_format:
            return [self.path]
        stem = sheet.file_stem(digits=max(len(str(len(self.slides))), 2))
        stems = [stem]
        if self.format == "csv" and len(sheet.slide.scenes) != 1:
            stems = [f"{stem}-left", f"{stem}-right"] if sheet.slide.scenes else []
        return [self.path / f"{each}.{self.format}" for each in stems]

    @property
    def format(self) -> str:
        return self.folder_format or self.path.suffix.lower().removeprefix(".")

    @property
    def replaces(self) -> list[Path]:
        """The files that are there now, and that it may write over."""
        if self.folder_format:
            paths = [path for sheet in self.sheets for path in self.paths_for(sheet)]
        elif self.animated and self.format == "png":
            before, _, after = map(re.escape, _FRAME_NUMBER.split(self.path.name, maxsplit=1))
            frame = re.compile(rf"{before}\d+{after}")
            paths = sorted(
                path for path in self.path.parent.glob("*") if frame.fullmatch(path.name)
            )
        else:
            paths = [self.path]
        return [path for path in paths if os.path.lexists(path)]

    @property
    def animated(self) -> bool:
        return self.format in MOVIES or (
            self.format == "png" and bool(_FRAME_NUMBER.search(self.path.stem))
        )


class Drafts:
    """The files of an export, made in a scratch folder, and what its owner should be told."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.by_destination: dict[Path, Path] = {}
        self.warnings: list[str] = []

    def path_for(self, destination: Path) -> Path:
        draft = self._folder / str(len(self.by_destination))
        return self.by_destination.setdefault(destination, draft)

    def write(self, destination: Path, content: bytes) -> None:
        self.path_for(destination).write_bytes(content)


def _stamp(task: ExportTask, slides: tuple[Slide, ...]) -> str:
    """Return the slides for a picture to carry. Notes that it does not print stay private."""
    if not task.notes:
        slides = tuple(replace(slide, notes="") for slide in slides)
    return files.stamp(slides, task.users_data)


def _figure_export(task: ExportTask, scene: Scene) -> Work[FigureExport]:
    evaluation = yield from evaluate(scene)
    pinned = {f"pinned.{name}": value for name, value in evaluation.pinned_readouts.items()}
    readouts = evaluation.readouts | pinned
    return FigureExport(evaluation.figure, readouts, task.format, **task.options)


def _draft_animation(task: ExportTask, drafts: Drafts) -> Work[None]:
    (scene,) = task.slides[0].finished.scenes
    sweep = task.sweep
    if sweep is None and scene.panel.timeline is None:
        sweep = scene.sweep
    if sweep:
        scenes = sweep_scenes(scene, sweep, task.timing)
    else:
        scenes = yield from step_scenes(scene, task.timing)
    if task.format in MOVIES:
        path = drafts.path_for(task.path)
        drafts.warnings += yield from write_movie(scenes, task, task.timing, task.format, path)
        return
    before, pattern, after = _FRAME_NUMBER.split(task.path.name, maxsplit=1)
    names = (f"{before}{pattern % number}{after}" for number in range(1, len(scenes) + 1))
    paths = [drafts.path_for(task.path.with_name(name)) for name in names]
    drafts.warnings += yield from write_frames(scenes, task, paths)


def _page(task: ExportTask, sheet: Sheet, drafts: Drafts) -> Work[Page]:
    yield Progress("")
    page, warnings = yield from sheet_page(sheet, task, words=task.words, notes=task.notes)
    place = f"Slide {sheet.number}: " if len(task.slides) > 1 else ""
    drafts.warnings += [place + warning for warning in warnings]
    return page


def _draft_sheet(task: ExportTask, sheet: Sheet, drafts: Drafts) -> Work[None]:
    paths = task.paths_for(sheet)
    if task.format == "hvgui":
        drafts.write(paths[0], files.to_bytes((sheet.slide,)))
    elif task.format == "csv":
        for path, scene in zip(paths, sheet.state.scenes, strict=True):
            drafts.write(path, render((yield from _figure_export(task, scene))))
    else:
        from hvgui.export.picture import to_bytes

        page = yield from _page(task, sheet, drafts)
        stamp = _stamp(task, (sheet.slide,))
        drafts.write(paths[0], to_bytes(page, task.format, task.page_size.dpi, stamp))


def _draft_handout(task: ExportTask, drafts: Drafts) -> Work[None]:
    from hvgui.export.picture import pdf_writer

    sheets = task.sheets
    with pdf_writer(
        drafts.path_for(task.path), task.page_size.dpi, _stamp(task, task.slides)
    ) as add_page:
        for index, sheet in enumerate(sheets):
            work = part_of(_page(task, sheet, drafts), "Drawing pages", index, len(sheets))
            add_page((yield from work))


def draft_files(task: ExportTask, folder: Path) -> Work[Drafts]:
    """Make every file in a scratch folder, a page at a time."""
    drafts = Drafts(folder)
    sheets = task.sheets
    try:
        if task.animated:
            yield from _draft_animation(task, drafts)
        elif task.format == "pptx":
            from hvgui.export.deck import write_deck

            path = drafts.path_for(task.path)
            drafts.warnings += yield from write_deck(sheets, task, path, words=task.words)
        elif task.format == "html":
            from hvgui.export.web import write_web_page

            path = drafts.path_for(task.path)
            bare = tuple(replace(slide, text=SlideText()) for slide in task.slides)
            slides = task.slides if task.words else bare
            work = write_web_page(slides, task, path, task.path.stem, task.sweep, task.notes)
            drafts.warnings += yield from work
        elif task.format == "hvgui" and not task.folder_format:
            drafts.write(task.path, files.to_bytes(task.slides))
        elif len(sheets) > 1 and not task.folder_format:
            yield from _draft_handout(task, drafts)
        else:
            for index, sheet in enumerate(sheets):
                drafting = _draft_sheet(task, sheet, drafts)
                yield from part_of(drafting, "Drawing pages", index, len(sheets))
    except OSError as error:
        raise InputError(f"Cannot write in {folder.parent}: {error.strerror}.") from None
    return drafts


def export_files(
    task: ExportTask, draft: Callable[[ExportTask, Path], Work[Drafts]] = draft_files
) -> Work[list[str]]:
    """Write the task's files, and return any warnings. A failure or a cancel leaves no trace."""
    for path in task.replaces:
        check_writable(path)
    with TemporaryDirectory(prefix="hvgui-", ignore_cleanup_errors=True) as scratch:
        drafts = yield from draft(task, Path(scratch))
        if task.folder_format:
            try:
                task.path.mkdir(exist_ok=True)
            except OSError as error:
                raise InputError(f"Cannot make the folder {task.path}: {error.strerror}.") from None
        for path, content in drafts.by_destination.items():
            write_atomically(path, content)
    return list(dict.fromkeys(drafts.warnings))
