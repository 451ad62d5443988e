"""How to read a data file, declared once for the config, the command line and Python.

To add an option, add a field to `ReadOptions`. Its flag, its key in a config and its entry in
`help(read_data)` follow from the field, and its `Traits` say whatever else an interface needs to know.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, field_validator

from c45ens.common.errors import Option
from c45ens.common.options import Options
from c45ens.datasets.dataset import UnitRule
from c45ens.datasets.parsing.labels import BLANK_LEVEL
from c45ens.datasets.schema import Kind
from c45ens.datasets.weights import Weighting


@dataclass(frozen=True)
class Traits:
    """What a reading option means to the interfaces. A field carries it as `Annotated` metadata."""

    # A fitted model has settled a "training" option, so the commands that only classify do not offer it.
    scope: Literal["training", "any rows"] = "any rows"
    # The flag's name, if it is not the field's: a flag that is repeated is named for one value.
    flag: str | None = None
    # An estimator takes no reading options. Given the value that a message advises, this returns the pandas
    # code that has the same effect on X, or None if there is none.
    frame_advice: Callable[[Any], str | None] | None = None
    # With this option, the rows may have a say in the attributes or classes of a table that declares its own.
    # Its test rows must then be held back while those are settled.
    changes_schema: bool = False


def _advise_types(types: Any) -> str | None:
    if not isinstance(types, dict):
        return None
    [(name, kind)] = types.items()
    dtype = "category" if kind == "nominal" else "float"
    return f"`X[{name!r}].astype({dtype!r})`"


def _advise_ignore(names: Any) -> str:
    return f"`X.drop(columns={names})`"


def _advise_group(name: Any) -> str:
    return f"`fit(X.drop(columns={name!r}), y, groups=X[{name!r}])`"


def _advise_unknown(markers: Any) -> str:
    return f"`X.replace({'[...]' if markers is ... else markers}, numpy.nan)`"


def _advise_unknown_as_level(names: Any) -> str | None:
    if not isinstance(names, list):
        return None
    return ", ".join(f"`X[{name!r}].astype(object).fillna({BLANK_LEVEL!r})`" for name in names)


def _advise_decimal(mark: Any) -> str:
    return f"`pandas.read_csv(..., decimal={mark!r})`"


def _advise_dates(order: Any) -> str:
    return f"`pandas.to_datetime(..., dayfirst={order == 'day-first'})`"


def _advise_first_year(_year: Any) -> str:
    return "`pandas.to_datetime` on years of four digits"


class ReadOptions(Options):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    target: Annotated[str | None, Traits(changes_schema=True)] = Field(
        default=None, description="The column to predict, if not the last."
    )
    test: Annotated[Path | None, Traits(scope="training")] = Field(
        default=None, description="A separate file of test rows."
    )
    types: Annotated[
        dict[str, Kind],
        Traits(scope="training", flag="type", frame_advice=_advise_types, changes_schema=True),
    ] = Field(default={}, description="A column's type, in place of the inferred one.")
    ignore: Annotated[list[str], Traits(scope="training", frame_advice=_advise_ignore)] = Field(
        default=[], description="A column that no tree may test."
    )
    weight: Annotated[str | None, Traits(scope="training", changes_schema=True)] = Field(
        default=None, description="The column that holds each row's weight."
    )
    group: Annotated[
        str | None, Traits(scope="training", frame_advice=_advise_group, changes_schema=True)
    ] = Field(default=None, description="A column whose equal values are held out together.")
    order: Annotated[str | None, Traits(scope="training", changes_schema=True)] = Field(
        default=None, description="A column of numbers or dates: folds test only on later rows."
    )
    units: Annotated[UnitRule, Traits(scope="training")] = Field(
        default="auto",
        description="auto holds out a row with its copies, or with its id's rows; rows does not.",
    )
    unknown: Annotated[list[str], Traits(frame_advice=_advise_unknown, changes_schema=True)] = Field(
        default=[], description="A marker for an unknown value, such as -999."
    )
    unknown_as_level: Annotated[
        list[str], Traits(scope="training", frame_advice=_advise_unknown_as_level)
    ] = Field(default=[], description="A nominal column whose unknown values are a level of their own.")
    weighting: Annotated[Weighting, Traits(scope="training")] = Field(
        default="auto", description="Whether case weights count cases, or only compare the rows."
    )
    delimiter: str | None = Field(
        default=None, pattern=r"^[\t !#-~]$", description="The character between cells, or 'tab'."
    )
    quote: Literal['"', "'", "none"] | None = Field(
        default=None, description="The quote around cells, or 'none' if quotes are only text."
    )
    decimal: Annotated[Literal[".", ","] | None, Traits(frame_advice=_advise_decimal)] = Field(
        default=None, description="The decimal mark, where 1,234 or 1.234 could mean two numbers."
    )
    dates: Annotated[Literal["day-first", "month-first"] | None, Traits(frame_advice=_advise_dates)] = Field(
        default=None, description="The order in dates such as 01/02/2024."
    )
    first_year: Annotated[int | None, Traits(frame_advice=_advise_first_year)] = Field(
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

    @classmethod
    def traits(cls, name: str) -> Traits:
        """The traits of an option: the defaults if it declares none, or is not a reading option."""
        metadata = cls.model_fields[name].metadata if name in cls.model_fields else []
        return next((item for item in metadata if isinstance(item, Traits)), Traits())

    @classmethod
    def training_only(cls) -> list[str]:
        """The names of the options that a fitted model has settled."""
        return [name for name in cls.model_fields if cls.traits(name).scope == "training"]

    @classmethod
    def frame_advice(cls, option: Option) -> str | None:
        """What an estimator's user does to X in place of giving `option`, or None if there is no such way."""
        advise = cls.traits(option.name).frame_advice
        return advise(option.value) if advise else None

    @property
    def changes_schema(self) -> bool:
        """Whether any option with the trait of this name is set."""
        return any(value and self.traits(name).changes_schema for name, value in self)

    @property
    def non_target_columns(self) -> list[str]:
        """The columns that have another role, so that none of them is the target by default."""
        return [*self.ignore, *filter(None, [self.weight, self.group, self.order])]

    @property
    def verbatim_columns(self) -> list[str]:
        """The columns, besides the target, that a reader must not turn into numbers: "01" is not 1."""
        names = [name for name, kind in self.types.items() if kind != "numeric"]
        return [*names, self.group] if self.group else names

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


DEFAULTS = ReadOptions.model_construct()  # not validated, so that no import pays for building the validator
