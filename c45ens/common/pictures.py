"""What every picture shares: matplotlib free of the user's settings, and files that repeat byte for byte."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from c45ens.common.errors import InputError
from c45ens.common.files import write_atomically
from c45ens.common.wording import printable

WIDTH = 6.5  # inches: the text width of a paper
DPI = 200
POINTS_PER_INCH = 72
# No dates or versions, so that the same picture gives the same bytes.
METADATA: Mapping[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_HEAD = 1024  # the bytes at the start of a file in which `_PICTURE` looks for its signature
_PICTURE = re.compile(rb"\x89PNG|%PDF-|\s*(<[?!].*)?<svg", re.DOTALL)
_STYLE: Mapping[Any, Any] = {
    "text.parse_math": False,  # a $ in a user's label is a dollar sign
    "savefig.dpi": DPI,
    "svg.hashsalt": "c45ens",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}


@contextmanager
def own_style(style: Mapping[Any, Any]) -> Iterator[None]:
    """Pictures are made and saved within this, whatever the user's matplotlibrc says."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({**_STYLE, **style})
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # one per letter; the gap shows
        yield


def write_picture(path: Path, render: Callable[[str], bytes]) -> str:
    """Write `render(form)` to `path`, and return the form: "png", "svg" or "pdf", as the suffix says.

    A wrong suffix, or a file that is not a picture, is refused before anything is drawn.
    """
    form = _picture_format(path)
    _check_only_a_picture(path)
    content = render(form)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
    return form


def _picture_format(path: Path) -> str:
    """The form that the suffix names. Raises InputError for any other suffix."""
    if (form := path.suffix.lower().removeprefix(".")) not in METADATA:
        raise InputError("a figure's name must end in .png, .svg or .pdf.", place=path)
    return form


def _check_only_a_picture(path: Path) -> None:
    """Refuse to replace a model or data that bears a picture's name, or is linked to by one."""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(_HEAD)
        if start and not _PICTURE.match(start):
            raise InputError(
                "this file is not a picture, so it is not replaced.", "Use another name.", place=path
            )


def encode(figure: Figure, form: str) -> bytes:
    """The bytes of the figure's file. Call it within `own_style`."""
    content = io.BytesIO()
    figure.savefig(content, format=form, metadata=METADATA[form])
    return content.getvalue()


def short(label: object, most: int = 32) -> str:
    """A label on one line, with its middle left out if it would crowd the picture."""
    text = printable(label)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
