"""How to read a data file, declared once for the config, the command line and Python."""

from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field, field_validator

from c45ens.common.options import Options
from c45ens.datasets.schema import Kind
from c45ens.datasets.weights import Weighting


class ReadOptions(Options):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    target: str | None = Field(default=None, description="The column to predict, if not the last.")
    test: Path | None = Field(default=None, description="A separate file of test rows.")
    types: dict[str, Kind] = Field(default={}, description="A column's type, in place of the inferred one.")
    ignore: list[str] = Field(default=[], description="A column that no tree may test.")
    weight: str | None = Field(default=None, description="The column that holds each row's weight.")
    group: str | None = Field(default=None, description="A column whose equal values stay in one fold.")
    order: str | None = Field(
        default=None, description="A column of numbers or dates: folds test only on later rows."
    )
    unknown: list[str] = Field(default=[], description="A marker for an unknown value, such as -999.")
    unknown_as_level: list[str] = Field(
        default=[], description="A nominal column whose unknown values are a level of their own."
    )
    weighting: Weighting = Field(
        default="auto", description="Whether case weights count cases, or only compare the rows."
    )
    delimiter: str | None = Field(
        default=None, pattern=r"^[\t !#-~]$", description="The character between cells, or 'tab'."
    )
    quote: Literal['"', "'", "none"] | None = Field(
        default=None, description="The quote around cells, or 'none' if quotes are only text."
    )
    decimal: Literal[".", ","] | None = Field(
        default=None, description="The decimal mark, where 1,234 or 1.234 could mean two numbers."
    )
    dates: Literal["day-first", "month-first"] | None = Field(
        default=None, description="The order in dates such as 01/02/2024."
    )
    first_year: int | None = Field(
        default=None, ge=1000, le=2900, description="The earliest year that two digits may stand for."
    )
    header: int | None = Field(
        default=None, ge=0, description="The line that holds the column names; 0 if there is none."
    )
    skip: int | None = Field(
        default=None, ge=0, description="How many rows under the header are not data, such as units."
    )
    sheet: str | None = Field(default=None, description="The sheet of an Excel workbook.")
    encoding: str | None = Field(
        default=None, description="The text encoding, if not UTF-8, UTF-16 or Windows-1252."
    )

    @property
    def fold_column(self) -> tuple[str, str] | None:
        """The option that shapes the folds, and the column that it names."""
        if self.group is not None:
            return "group", self.group
        return None if self.order is None else ("order", self.order)

    @field_validator("delimiter", mode="before")
    @classmethod
    def _spell_tab(cls, value: object) -> object:
        return "\t" if value in ("tab", "\\t") else value

    @field_validator("ignore", "unknown", "unknown_as_level", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str | int | float) else value


DEFAULTS = ReadOptions.model_construct()
