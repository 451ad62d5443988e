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


Spell = Callable[[Option], str]  # writes an option as one interface's users do


def as_argument(option: Option) -> str:
    """An option as Python's users write it."""
    if option.value is None:
        return option.name
    value = "..." if option.value is ... else repr(option.value)
    return f"`{option.name}={value}`"


@dataclass(frozen=True, init=False)
class Message:
    """What an error or a notice says. The parts of the fix are joined as they are."""

    problem: str
    fix: tuple[str | Option, ...]
    place: str | Option  # a file, perhaps with its line; or the option whose value is wrong

    def __init__(self, problem: str, *fix: str | Option, place: str | Path | Option = "") -> None:
        # The class is frozen, so its fields cannot be assigned to.
        vars(self).update(problem=problem, fix=fix, place=place if isinstance(place, Option) else str(place))

    @property
    def options(self) -> list[Option]:
        return [part for part in (self.place, *self.fix) if isinstance(part, Option)]

    def at(self, place: str | Path | Option) -> "Message":
        """The same message about another place."""
        return Message(self.problem, *self.fix, place=place)

    def words(self, spell: Spell = as_argument) -> str:
        """As "place: problem fix", without the parts that are empty."""
        place = spell(replace(self.place, value=None)) if isinstance(self.place, Option) else self.place
        fix = "".join(spell(part) if isinstance(part, Option) else part for part in self.fix)
        text = " ".join(filter(None, [self.problem, fix]))
        return ": ".join(filter(None, [place, text]))

    def __str__(self) -> str:
        return self.words()


class InputError(ValueError):
    """Bad input: a file, table, option or config that c45ens cannot use.

    Its text says where the mistake is, what it is, and how to mend it, on one line for each mistake. It is a
    ValueError, as scikit-learn's tools expect.

    Parameters
    ----------
    problem : str or iterable of Message
        What is wrong; or several whole messages, which then need no `fix` or `place`.
    *fix : str or Option
        The parts of the advice, which are joined as they are. Each interface spells an option in its own way.
    place : str, path-like or Option, default=""
        The file, perhaps with its line; or the option whose value is wrong.

    Attributes
    ----------
    messages : tuple of Message
        One for each mistake, with its `problem`, `fix` and `place`.

    Examples
    --------
    >>> from c45ens import EnsembleClassifier, InputError
    >>> try:
    ...     EnsembleClassifier("baging").fit([[0], [1]], ["a", "b"])
    ... except InputError as error:
    ...     print(error)
    method: there is no method 'baging'. Did you mean 'bagging'?
    """

    def __init__(
        self, problem: str | Iterable[Message], *fix: str | Option, place: str | Path | Option = ""
    ) -> None:
        if isinstance(problem, str):
            problem = [Message(problem, *fix, place=place)]
        self.messages = tuple(problem)
        super().__init__(self.messages)  # which is also what a pickle rebuilds it from
        self.spell: Spell = as_argument  # how it prints; an estimator's options differ

    def words(self, spell: Spell | None = None) -> str:
        """Word the messages, one on each line.

        Parameters
        ----------
        spell : callable or None, default=None
            Gives the text for an `Option`. By default, options are spelt as Python's arguments.

        Returns
        -------
        str
            The text, with any control characters written as escapes.
        """
        return printable_lines("\n".join(message.words(spell or self.spell) for message in self.messages))

    def __str__(self) -> str:
        return self.words()


class NoticeWarning(UserWarning):
    """Something that c45ens decided or left out, such as a column that it did not use.

    The commands print the same notices on standard error.

    Examples
    --------
    >>> import warnings
    >>> from c45ens import BoostedC45Classifier, NoticeWarning
    >>> with warnings.catch_warnings(record=True) as caught:
    ...     warnings.simplefilter("always", NoticeWarning)
    ...     model = BoostedC45Classifier().fit([[0.5], [0.7], [2.5], [2.7]], ["a", "a", "b", "b"])
    >>> print(caught[0].message)
    Boosting stopped at one tree (no training error), so this is no ensemble. For weaker trees, raise ...
    """


def warn(notices: Iterable[Message], spell: Spell = as_argument, stacklevel: int = 2) -> None:
    """Give notices to a Python user. `stacklevel` counts from the caller, as in `warnings.warn`."""
    for notice in notices:
        warnings.warn(printable_lines(notice.words(spell)), NoticeWarning, stacklevel=stacklevel + 1)
