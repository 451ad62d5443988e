"""A config as plain values, with the line that each came from and the mistakes found in them.

Scalars stay strings until a setting asks for a type. That avoids YAML 1.1's `no` as false and `1e-3` as text.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import yaml

from c45ens.common.errors import InputError, Message, Option
from c45ens.common.limits import check_limit
from c45ens.experiment.spelling import Unquoted, as_key

Place = tuple[str | int, ...]  # the keys and list positions that lead to a value

_NULLS = {"", "~", "null", "Null", "NULL"}
_BARE = "!bare"  # our tag for a scalar with neither quotes nor a tag
_MAX_SHOWN = 50  # mistakes
# A no-break space where YAML needs an ordinary one: in the indentation, or after a dash, colon or comma.
_ODD_SPACE = re.compile(r"(?:^ *|^[^#]*?[-:,])[\xa0\u2007\u202f]")
_RETYPE = "There is a no-break space, as copying from a web page leaves. Type an ordinary space."


class Document:
    """A config's values, made from Python's values or from YAML's nodes.

    Whoever reads them notes each mistake here and goes on, so that the user sees them all at once. A fix
    spells its options as a config does.
    """

    def __init__(self, root: object, origin: str) -> None:
        self.origin = origin  # the file's path, or "config"
        self.lines: dict[Place, int] = {}  # from 1; empty unless it is from YAML
        self.mistakes: list[tuple[int, Message]] = []  # each with its line, or 0
        self._count = 0
        self.value = self._plain(root, ())

    def complain(self, place: Place, problem: str, *fix: str | Option, within: str = "") -> None:
        """Note a mistake. `within` narrows the place further, as to a domain or a line of its data."""
        line = self._line_of(place)
        path = ""
        for part in place:
            if isinstance(part, str):
                path += f".{part}"
            elif not line:  # a line already tells which item of a list is meant
                path += f"[{part}]"
        origin = f"{self.origin}, line {line}" if line else self.origin
        where = ": ".join(filter(None, [origin, path.removeprefix("."), within]))
        self.mistakes.append((line, Message(problem, Message("", *fix).words(as_key), place=where)))

    def _line_of(self, place: Place) -> int:
        """The line of that place, or else of the nearest that encloses it; 0 if none is known."""
        for length in range(len(place), 0, -1):
            if place[:length] in self.lines:
                return self.lines[place[:length]]
        return 0

    @contextmanager
    def catching(self, place: Place, within: str = "") -> Iterator[None]:
        """Note an InputError as mistakes at `place`, or at the keys there that it names, and go on."""
        try:
            yield
        except InputError as error:
            for message in error.messages:
                if isinstance(message.place, Option):
                    self.complain((*place, message.place.name), message.problem, *message.fix, within=within)
                else:
                    self.complain(place, message.problem, *message.fix, within=message.place or within)

    def rename(self, old: Place, new: Place) -> None:
        """Give the lines of `old`, and of all within it, to `new`, as when a key is respelt or moved."""
        if old != new and old in self.lines:
            self.lines |= {new + at[len(old) :]: n for at, n in self.lines.items() if at[: len(old)] == old}

    def raise_mistakes(self) -> None:
        """If any were noted, raise an InputError that names each once, in the order of their lines."""
        messages = [message for _, message in sorted(dict.fromkeys(self.mistakes), key=lambda m: m[0])]
        if len(messages) > _MAX_SHOWN:
            messages[_MAX_SHOWN:] = [Message(f"... and {len(messages) - _MAX_SHOWN:,} more.")]
        if messages:
            raise InputError(messages)

    def _plain(self, value: object, place: Place) -> Any:
        """A copy in lists and dicts.

        The limits are checked as it grows, since a few aliases or a cycle can stand for any number of values.
        """
        self._count += 1
        check_limit("config values", self._count, self.origin)
        check_limit("levels of nesting", len(place), self.origin)
        if isinstance(value, yaml.Node):
            self.lines.setdefault(place, value.start_mark.line + 1)
            if isinstance(value, yaml.MappingNode):
                return self._mapping(value, place)
            if value.tag == _BARE:
                return None if value.value in _NULLS else Unquoted(value.value)
            value = value.value
        if isinstance(value, Mapping):
            return {str(key): self._plain(item, (*place, str(key))) for key, item in value.items()}
        if isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim):
            return [self._plain(item, (*place, index)) for index, item in enumerate(value)]
        return value.item() if isinstance(value, np.generic) else value

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for key, item in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                where = f"{self.origin}, line {line}"
                raise InputError("a key must be a word, as in `domain: sonar`.", place=where)
            if not key.style and _ODD_SPACE.match(key.value):
                raise InputError("this is not valid YAML.", _RETYPE, place=f"{self.origin}, line {line}")
            at = (*place, key.value)
            first = self.lines.get(at)
            self.lines[at] = line
            if key.value in own:
                fix = "Keep one; a list holds several values."
                self.complain(at, f"is given twice, first on line {first}.", fix)
            own[key.value] = self._plain(item, at)
        merged = own.pop("<<", [])  # YAML's merge key, whose mappings fill in what this one lacks
        for other in merged if isinstance(merged, list) else [merged]:
            if isinstance(other, dict):
                own = other | own
            else:
                self.complain((*place, "<<"), "takes the alias of a mapping, as in `<<: *base`.")
        return own


def from_yaml(text: str, origin: str) -> Document:
    """Parse a config. `origin` names it in messages."""

    class Loader(yaml.CBaseLoader):
        """The composer recurses in C, so the limits are checked in the hooks that it calls at each node."""

        depth = count = 0

        def descend_resolver(self, parent: yaml.Node | None, index: object) -> None:
            where = f"{origin}, line {parent.start_mark.line + 1}" if parent else origin
            check_limit("levels of nesting", self.depth, where)
            check_limit("config values", self.count, where)
            self.depth += 1
            self.count += index is not None  # a key has no index

        def ascend_resolver(self) -> None:
            self.depth -= 1

        def resolve(self, kind: type[yaml.Node], value: object, implicit: Any) -> str:
            is_bare = kind is yaml.ScalarNode and implicit[0]
            return _BARE if is_bare else "!"

    try:
        roots = (n for n in yaml.compose_all(text, Loader) if not (n.tag == _BARE and n.value in _NULLS))
        root, another = next(roots, None), next(roots, None)
    except yaml.MarkedYAMLError as error:
        raise _syntax_mistake(error, text, origin) from error
    except yaml.YAMLError as error:
        raise InputError("this is not text.", "Save the config as YAML, in UTF-8.", place=origin) from error
    if another:
        problem = "it holds several configs, divided by `---`."
        raise InputError(problem, "Give each its own file.", place=origin)
    return Document(root or {}, origin)


def _syntax_mistake(error: yaml.MarkedYAMLError, text: str, origin: str) -> InputError:
    """The parser's complaint, with a guess at its cause from the lines concerned."""
    lines = text.split("\n")
    last = error.problem_mark.line if error.problem_mark else 0  # from 0
    first = error.context_mark.line if error.context_mark else last
    problem = error.problem
    content = lines[last] if last < len(lines) else ""
    # YAML reads on past a no-break space, and stumbles on a later line.
    odd = [at for at, line in enumerate(lines[: last + 1]) if _ODD_SPACE.match(line)]
    if odd:
        first = last = odd[-1]
        fix = _RETYPE
    elif problem == "found undefined alias":
        fix = "A word after `*` names an earlier value. Quote it, if it is text."
    elif isinstance(error, yaml.composer.ComposerError):  # an anchor is defined twice
        problem = error.context
        fix = "Give each `&` a name of its own."
    elif "\t" in content.removesuffix(content.lstrip()):
        fix = "Indent with spaces, not tabs."
    elif "\xa0" in "".join(lines[first : last + 1]):
        fix = _RETYPE
    elif content.startswith("```"):
        fix = "Remove the ``` lines."
    elif "\\" in content:
        fix = "Put a path with backslashes in single quotes."
    else:
        fix = "Check the indentation and brackets, and quote values that hold `: ` or start with a symbol."
    where = f"line {last + 1}" if first == last else f"lines {first + 1} to {last + 1}"
    return InputError(f"this is not valid YAML ({problem}).", fix, place=f"{origin}, {where}")
