"""The one exception that stands for a user's mistake."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the line or key, and the fix."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The fix for a name that is not one of `choices`."""
    names = list(choices)
    by_folded = {name.casefold(): name for name in names}
    if close := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[close[0]]!r}?"
    return f"Choose from: {', '.join(names[:40])}{', ...' if len(names) > 40 else '.'}"
