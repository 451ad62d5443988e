"""Finding the column, sheet, key, method or domain that a user means by a name."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

_Normalizer = Callable[[str], str]
# Ways to make spellings alike, in the order in which they are tried. Both ignore letter case. The first makes
# every word break a space. The second drops spaces and underscores, but keeps hyphens: t-1 is not t1.
_NORMALIZERS: tuple[_Normalizer, ...] = (
    lambda name: re.sub(r"[\s_-]+", " ", name.strip().casefold()),
    lambda name: re.sub(r"[\s_]+", "", name.casefold()),
)


class NameIndex:
    """Finds a name as it is, or else the only one that differs just in letter case or word breaks."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        # Reversed, so that the first of two equal names wins.
        self.exact = {name: position for position, name in reversed(list(enumerate(self.names)))}

    def find(self, name: str) -> int | None:
        """The name's position; None if no name matches, or several do."""
        if name in self.exact:
            return self.exact[name]
        for normalize, positions in self._loose:
            if (key := normalize(name)) in positions:
                return positions[key]
        return None

    @cached_property
    def _loose(self) -> list[tuple[_Normalizer, dict[str, int | None]]]:
        """For each normalizer, the position of each name so spelt; None where two names come out alike."""
        tables: list[tuple[_Normalizer, dict[str, int | None]]] = [
            (normalize, {}) for normalize in _NORMALIZERS
        ]
        for normalize, found in tables:
            for position, key in enumerate(map(normalize, self.names)):
                found[key] = None if key in found else position
        return tables


def find_name(name: str, names: Iterable[str]) -> int | None:
    """`NameIndex.find`, for one look-up."""
    return NameIndex(names).find(name)


def canonical(word: str, names: Iterable[str]) -> str:
    """The one of `names` that `word` means; else `word` itself."""
    index = NameIndex(names)
    return str(word) if (position := index.find(word)) is None else index.names[position]
