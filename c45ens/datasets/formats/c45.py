"""Quinlan's format: NAME.names declares the columns, and NAME.data and NAME.test hold the rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from c45ens.common.errors import InputError
from c45ens.common.wording import quoted
from c45ens.datasets.raw import C45, Factorized, RawColumn, RawTable, check_names, check_size, factorize_rows
from c45ens.datasets.schema import Attribute

# While the text is split, an escaped delimiter is stood in for by a Unicode noncharacter.
_HIDDEN = {character: chr(0xFDD0 + place) for place, character in enumerate(",:|.")}
_REVEAL = str.maketrans({hidden: character for character, hidden in _HIDDEN.items()})
_PERIOD = re.compile(r"\.\s+(?![\s,])")  # one that ends an entry, unlike that of 1.5
_DELIMITER = re.compile(rf"[,:]|{_PERIOD.pattern}")
_PREAMBLE = re.compile(r"(?:[ \t]*+(?:;.*+)?\n)*+")  # UCI put credits there, behind semicolons
# Declarations that only C5.0 has: derived and ordered attributes, further types, and lists of attributes.
_C50 = re.compile(
    r"[^:]*:(?:=|\s*(?:\[ordered\]|(?:date|time|timestamp|label)$))|attributes (?:in|ex)cluded:"
)


@dataclass(frozen=True)
class Names:
    """What a .names file declares."""

    attributes: list[Attribute]  # the class comes last
    open_lists: dict[str, int]  # the N of each "discrete N", whose levels are collected from the rows


def companion(path: Path, suffix: str) -> Path | None:
    """The file beside `path` with the same stem and this suffix, gzipped or not."""
    plain = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    names = (f"{plain.stem}{ending}" for ending in (suffix, suffix.upper(), f"{suffix}.gz"))
    return next((other for name in names if (other := path.with_name(name)).is_file()), None)


def parse_names(text: str, source: str) -> Names:
    """A list of classes, and then a `name: type` entry for each attribute."""
    attributes: list[Attribute] = []
    open_lists = {}
    classes = None
    text = _PREAMBLE.sub(lambda lines: "\n" * lines[0].count("\n"), text, count=1)  # keeps the line numbers
    statements = list(_statements(text))
    declared = {statement.partition(":")[0].strip() for _, statement in statements[1:] if ":" in statement}
    for number, statement in statements:
        where = f"{source}, line {number}"
        # C5.0 may start with the name of the target attribute, where C4.5 lists the classes.
        names_target = classes is None and "," not in statement and statement in declared
        if names_target or _C50.match(statement):
            raise InputError(
                f"{quoted(statement)} is in C5.0's format, and c45ens reads C4.5's.", place=where
            )
        for part in filter(None, _PERIOD.split(statement)):
            name, colon, listed = part.partition(":")
            values = [_token(value) for value in listed.split(",")]
            if classes is None and not colon:
                classes = _levels([_token(value) for value in part.split(",")], where)
            elif classes is None:
                raise InputError("a .names file starts with its classes, such as 'yes, no.'", place=where)
            elif not colon or not name.strip():
                raise InputError(f"expected 'name: type', but found {quoted(_token(part))}.", place=where)
            elif most := re.fullmatch(r"discrete ([0-9]{1,9})", _token(listed).lower()):
                attributes.append(Attribute(_token(name), "nominal"))
                open_lists[_token(name)] = int(most[1])
            else:
                attributes.append(_attribute(_token(name), values, where))
    if classes is None or not attributes:
        raise InputError("expected a list of classes, then a 'name: type' line per column.", place=source)
    names = [attribute.name for attribute in attributes]
    check_names(names, source)
    target = "class"
    while target in names:
        target += "_"
    return Names([*attributes, Attribute(target, "nominal", classes)], open_lists)


def parse_cases(text: str, source: str, names: Names, to_classify: bool = False) -> RawTable:
    """The rows of a .data or .test file. Rows to classify may all lack the class."""
    width = len(names.attributes)
    check_size(text.count("\n"), width, source)
    bare_lines = filter(None, (line.partition("|")[0].strip() for line in text.split("\n")))
    lacks_class = to_classify and all(line.count(",") == width - 2 for line in bare_lines)
    commas_per_row = width - 2 if lacks_class else width - 1
    rows: list[list[str]] = []
    line_numbers: list[int] = []
    for number, statement in _statements(text, commas_per_row):
        has_only_commas = ":" not in statement and ". " not in statement
        fields = statement.split(",") if has_only_commas else _DELIMITER.split(statement)
        if not rows and len(fields) == width - 1:  # the first row has no class, so none has
            width -= 1
        if len(fields) % width:
            raise InputError(
                f"expected {width} values, but found {len(fields)}.",
                "Separate values with commas, and write ? for an unknown one.",
                place=f"{source}, line {number}",
            )
        for start in range(0, len(fields), width):  # a line may hold several cases
            rows.append(fields[start : start + width])
            line_numbers.append(number)
    columns = [
        _column(attribute, values, names.open_lists.get(attribute.name), source)
        for attribute, values in zip(names.attributes, factorize_rows(rows, width), strict=False)
    ]
    return RawTable(source, columns, C45, lambda row: f"line {line_numbers[row]}")


def _column(attribute: Attribute, values: Factorized, most_levels: int | None, source: str) -> RawColumn:
    """`most_levels` is the N of "discrete N", if the attribute is declared so."""
    values = values.map_values(
        [None if token in ("?", "") else token for token in map(_token, values.uniques)]
    )
    if most_levels is not None:
        if (n_levels := len(values.uniques)) > most_levels:
            problem = f"{attribute.name!r} has {n_levels} values, but is declared 'discrete {most_levels}'."
            raise InputError(problem, "Raise that number.", place=source)
        attribute = replace(attribute, levels=tuple(values.uniques))
    return RawColumn(attribute.name, values, attribute, tidy=True)


def _statements(text: str, commas_per_row: int | None = None) -> Iterator[tuple[int, str]]:
    """Numbered lines without comments or closing periods. One that ends in a comma or colon runs on."""
    text = re.sub(r"\\(.)", lambda match: _HIDDEN.get(match[1], match[1]), text).replace("\t", " ")
    parts: list[str] = []
    start = 0
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.partition("|")[0].strip()):
            continue
        if not parts:
            start = number
        parts.append(line)
        # A full row that ends in a comma has a blank class; it does not swallow the next row.
        if line[-1] not in ",:" or (len(parts) == 1 and line.count(",") == commas_per_row):
            yield start, "".join(parts).removesuffix(".")
            parts = []
    if parts:
        yield start, "".join(parts)


def _token(text: str) -> str:
    """A name or value with single spaces, and with its escaped delimiters put back."""
    return " ".join(text.split()).translate(_REVEAL)


def _levels(values: list[str], where: str) -> tuple[str, ...]:
    if len(values) < 2 or "" in values:
        raise InputError(
            f"expected two or more values between commas, but found {quoted(', '.join(values))}.",
            "A column may also be 'continuous', 'discrete N' or 'ignore'.",
            place=where,
        )
    return tuple(dict.fromkeys(values))


def _attribute(name: str, values: list[str], where: str) -> Attribute:
    word = values[0].lower() if len(values) == 1 else ""
    if word == "continuous":
        return Attribute(name)
    if word == "ignore":
        return Attribute(name, "nominal", unused="ignored")
    return Attribute(name, "nominal", _levels(values, where))
