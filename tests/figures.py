"""Comparing figures. It needs no pytest, so that a benchmark's memory is the program's own."""


def same_picture(first, second):
    def parts(figure):
        plots = [(plot.key, plot.title, plot.x, plot.y, len(plot.marks)) for plot in figure.plots]
        return figure.headline, figure.equations, figure.note, plots

    return parts(first) == parts(second) and all(
        mark.same_as(twin)
        for plot, other in zip(first.plots, second.plots, strict=True)
        for mark, twin in zip(plot.marks, other.marks, strict=True)
    )
