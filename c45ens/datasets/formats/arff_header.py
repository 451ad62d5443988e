"""ARFF's tokens and declarations."""

import re
from dataclasses import dataclass

from c45ens.common.errors import InputError
from c45ens.common.wording import quoted
from c45ens.datasets.formats.charsets import lines_from
from c45ens.datasets.raw import check_names
from c45ens.datasets.schema import Attribute

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# A quote opens only at the start of a value, so that O'Neil needs none.
_BEFORE_COMMENT = re.compile(rf"""(?:(?<![^\s,{{])(?:{QUOTED})|[^%])*+""")
_BY_COMMAS = re.compile(rf"\s*+({QUOTED}|[^,'\"][^,]*+|)\s*+(?:,|\Z)")
_BY_SPACES = re.compile(rf"{QUOTED}|[^\s,]+")
_ATTRIBUTE = re.compile(rf"@attribute\s++({QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
# As in "numeric {0.5}". Weka's trees pay no heed to an attribute's weight, so it is dropped.
_ATTRIBUTE_WEIGHT = re.compile(r"(?<=.)\{\s*+[-+0-9.eE]++\s*+\}$")
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


@dataclass(frozen=True)
class Header:
    """What comes before the rows, and where they start."""

    attributes: list[Attribute]  # a string attribute is nominal, with no levels yet
    date_formats: dict[str, str]  # in Java's notation
    data: bytes  # the whole file
    start: int  # the offset of what follows @data
    first_line: int  # the line at that offset


def without_comment(line: str) -> str:
    """The line without padding, up to the first % that is outside quotes."""
    if "%" in line and (code := _BEFORE_COMMENT.match(line)):
        line = code[0]
    return line.strip()


def split_values(text: str, count: int | None = None) -> list[str]:
    """Values, still quoted. Commas separate them or, if that does not give `count`, any white space too."""
    if "'" not in text and '"' not in text:
        values = [value.strip() for value in text.split(",")]
    else:
        values, at = [], 0
        while match := _BY_COMMAS.match(text, at):
            values.append(match[1].strip())
            at = match.end()
            if not match[0].endswith(","):
                break
        else:  # a quoted value is not followed by a comma
            values = []
    if len(values) > 1 and not values[-1] and len(values) != count:
        values.pop()  # the row ends in a comma
    fits = len(values) > 1 if count is None else len(values) >= count
    return values if fits else _BY_SPACES.findall(text)


def unquote(token: str) -> str:
    """The value that a token stands for. Escapes count only within quotes."""
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(?:([0-3][0-7]{2}|[0-7]{1,2})|(.))", _unescape, token[1:-1])


def _unescape(match: re.Match[str]) -> str:
    """An octal code or an escaped character, as Java's StreamTokenizer reads it for Weka."""
    return chr(int(match[1], 8)) if match[1] else _ESCAPES.get(match[2], match[2])


def parse_header(data: bytes, source: str) -> Header:
    attributes: list[Attribute] = []
    formats: dict[str, str] = {}
    depth = 0  # within relational attributes, whose parts are not columns
    lines = lines_from(data, 0)
    for number, raw in enumerate(lines, 1):
        line, where = without_comment(raw.decode()), f"{source}, line {number}"
        word = line.split(maxsplit=1)[0].lower() if line else ""
        if word == "@data" and attributes and not depth:
            check_names([attribute.name for attribute in attributes], source)
            rest = raw[raw.index(b"@") + len(word) :].lstrip(b" \t")  # a row may follow on the same line
            return Header(attributes, formats, data, start=lines.tell() - len(rest), first_line=number)
        if declaration := _ATTRIBUTE.fullmatch(line):
            kind = _ATTRIBUTE_WEIGHT.sub("", declaration[2]).strip()
            attribute = _attribute(unquote(declaration[1]), kind, where)
            if not depth:
                attributes.append(attribute)
            if attribute.kind == "date":
                formats[attribute.name] = unquote(kind[len("date") :].strip())
            if attribute.unused == "nested":
                depth += 1
        elif word == "@end" and depth:
            depth -= 1
        elif word in ("@inputs", "@input", "@outputs", "@output"):
            problem = f"{word} is in KEEL's format, and c45ens reads Weka's ARFF."
            raise InputError(problem, "Export it from KEEL as ARFF or CSV.", place=where)
        elif word not in ("", "@relation"):
            raise InputError(
                f"expected '@attribute NAME TYPE' lines and then '@data', but found {quoted(line)}.",
                "A comment starts with %.",
                place=where,
            )
    raise InputError(
        "there is no '@data' line.", "It comes between the attributes and the rows.", place=source
    )


def _attribute(name: str, kind: str, where: str) -> Attribute:
    """The attribute that is declared by `kind`, the text after its name."""
    if kind.startswith("{") and kind.endswith("}"):
        levels = [unquote(value) for value in split_values(kind[1:-1]) if value not in ("", "?")]
        return Attribute(name, "nominal", tuple(dict.fromkeys(levels)))
    word = re.split(r"[\s\[('\"]", kind, maxsplit=1)[0].lower()  # a range may follow, as in "real [0, 1]"
    if word in ("numeric", "real", "integer"):
        return Attribute(name)
    if word == "date":
        return Attribute(name, "date")
    if word in ("string", "relational"):
        return Attribute(name, "nominal", unused="nested" if word == "relational" else None)
    raise InputError(
        f"{quoted(kind)} is not a type.",
        "Use numeric, string, date or a list such as {a, b} on one line, and quote a name that has spaces.",
        place=where,
    )
