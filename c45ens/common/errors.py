"""Errors and notices as data. Each interface words them, and spells the options in them its own way."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from c45ens.common.wording import printable_lines


@dataclass(frozen=True)
class Option:
    """A setting, by the name of its field. `value` is the one to advise: `...` for any, None for none."""

    name: str
    value: object = ...


Spell = Callable[[Option], str]


def as_argument(option: Option) -> str:
    """An option as Python's users write it."""
    if option.value is None:
        return option.name
    return f"`{option.name}={'...' if option.value is ... else repr(option.value)}`"


@dataclass(frozen=True, init=False)
class Message:
    """What an error or a notice says. The parts of the fix are joined as they are."""

    problem: str
    fix: tuple[str | Option, ...]
    place: str | Option  # a file, perhaps with its line; or the option whose value is wrong

    def __init__(self, problem: str, *fix: str | Option, place: str | Path | Option = "") -> None:
        vars(self).update(problem=problem, fix=fix, place=place if isinstance(place, Option) else str(place))

    @property
    def options(self) -> list[Option]:
        return [part for part in (self.place, *self.fix) if isinstance(part, Option)]

    def at(self, place: str | Path | Option) -> "Message":
        return Message(self.problem, *self.fix, place=place)

    def words(self, spell: Spell = as_argument) -> str:
        place = spell(replace(self.place, value=None)) if isinstance(self.place, Option) else self.place
        fix = "".join(spell(part) if isinstance(part, Option) else part for part in self.fix)
        return ": ".join(filter(None, [place, " ".join(filter(None, [self.problem, fix]))]))

    def __str__(self) -> str:
        return self.words()


class InputError(ValueError):
    """Bad input: one mistake, given as the parts of a `Message`, or several messages."""

    def __init__(
        self, problem: str | Iterable[Message], *fix: str | Option, place: str | Path | Option = ""
    ) -> None:
        self.messages = (Message(problem, *fix, place=place),) if isinstance(problem, str) else tuple(problem)
        super().__init__(self.messages)  # which is also what a pickle rebuilds it from
        self.spell: Spell = as_argument  # how it prints; an estimator's options differ

    def words(self, spell: Spell | None = None) -> str:
        return printable_lines("\n".join(message.words(spell or self.spell) for message in self.messages))

    def __str__(self) -> str:
        return self.words()


class NoticeWarning(UserWarning):
    """Something that c45ens decided or left out. The commands print the same on standard error."""


def warn(notices: Iterable[Message], spell: Spell = as_argument, stacklevel: int = 2) -> None:
    """Give notices to a Python user. `stacklevel` counts from the caller, as in `warnings.warn`."""
    for notice in notices:
        warnings.warn(printable_lines(notice.words(spell)), NoticeWarning, stacklevel=stacklevel + 1)
