"""A PDF of many pages, in memory that does not grow with their number."""

from typing import Any, BinaryIO

from matplotlib.backends.backend_pdf import PdfFile, PdfPages


class _StreamingFile(PdfFile):
    """matplotlib holds every picture until the file closes. This writes them page by page."""

    _images: dict[Any, tuple[Any, ...]]

    def __init__(self, file: BinaryIO, metadata: dict[str, Any]) -> None:
        super().__init__(file, metadata)  # type: ignore[no-untyped-call]
        self._written: list[tuple[Any, ...]] = []

    def writeImages(self) -> None:
        """Write the pictures that are waiting, and keep only their names."""
        self._images = {key: each for key, each in self._images.items() if each[0] is not None}
        super().writeImages()  # type: ignore[no-untyped-call]
        self._written += [(None, *names) for _, *names in self._images.values()]
        self._images = {}

    def finalize(self) -> None:
        self._images = dict(enumerate(self._written))  # to be listed in the file's index
        super().finalize()  # type: ignore[no-untyped-call]


class StreamingPdfPages(PdfPages):
    def __init__(self, file: BinaryIO, metadata: dict[str, Any]) -> None:
        super().__init__(file)
        self._streaming = _StreamingFile(file, metadata)
        self._file = self._streaming

    def savefig(self, figure: Any = None, **options: Any) -> None:
        super().savefig(figure, **options)  # type: ignore[no-untyped-call]
        self._streaming.writeImages()
