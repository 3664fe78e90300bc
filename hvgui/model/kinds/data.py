"""Kinds that hold a table, a picture, a folder or weights."""

from abc import abstractmethod
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from hvgui.base.errors import InputError
from hvgui.data import (
    PICTURE_ENDINGS,
    TABLE_ENDINGS,
    Asset,
    Dialect,
    Folder,
    Learnt,
    Photograph,
    Source,
    Table,
    heights_from_array,
    photograph_from_array,
    read_heights,
    read_photograph,
    read_table,
    table_from_array,
)
from hvgui.model.kinds.values import Kind


class Data(Kind):
    """What the user brings, given as a path or an array; None for the panel's own example."""

    holds: ClassVar[type[Asset] | tuple[type[Asset], ...]]
    endings: ClassVar[tuple[str, ...]]

    def check(self, value: Any, dialect: Dialect | None = None) -> Asset | None:
        if value is None or isinstance(value, self.holds):
            return value
        if isinstance(value, Asset):
            raise InputError(f"{value.name} is not a {self.name}.")
        if isinstance(value, str | PathLike):
            return self.read(Path(value).expanduser(), dialect or Dialect())
        return self.from_array(value)

    @abstractmethod
    def read(self, source: Source, dialect: Dialect) -> Asset: ...

    @abstractmethod
    def from_array(self, array: ArrayLike) -> Asset: ...


class TableData(Data):
    name, holds, endings = "table", Table, TABLE_ENDINGS

    def read(self, source: Source, dialect: Dialect) -> Table:
        return read_table(source, dialect)

    def from_array(self, array: ArrayLike) -> Table:
        return table_from_array(array)


class Answers(TableData):
    """A table that the class has made by answering trials."""


class HeightsData(Data):
    name, holds, endings = "height map", Table, (*PICTURE_ENDINGS, *TABLE_ENDINGS)

    def read(self, source: Source, dialect: Dialect) -> Table:
        return read_heights(source, dialect)

    def from_array(self, array: ArrayLike) -> Table:
        return heights_from_array(array)


class PhotographData(Data):
    name, endings = "photograph", PICTURE_ENDINGS
    holds: ClassVar[type[Asset] | tuple[type[Asset], ...]] = Photograph

    def read(self, source: Source, dialect: Dialect) -> Asset:
        return read_photograph(source)

    def from_array(self, array: ArrayLike) -> Photograph:
        return photograph_from_array(array)


class PhotographOrFolder(PhotographData):
    holds = (Photograph, Folder)

    def read(self, source: Source, dialect: Dialect) -> Asset:
        if isinstance(source, Path) and source.is_dir():
            return Folder.at(source)
        return read_photograph(source)


class LearntData(Data):
    """It comes only from training, or from a saved scene."""

    name, holds, endings = "set of weights", Learnt, ()

    def read(self, source: Source, dialect: Dialect) -> Asset:
        raise InputError("Weights cannot be read from a file. Train, and save the scene.")

    def from_array(self, array: ArrayLike) -> Asset:
        raise InputError("Weights cannot be given as an array. Train, and save the scene.")
