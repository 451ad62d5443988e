"""What `help()` shows of the public names is complete and true."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from c45ens.common.docstrings import field_entries, fill_docstring
from c45ens.common.options import Options


class Example(Options):
    size: int = Field(description="Required.")
    quote: Literal['"', "none"] | None = Field(default=None, description="A choice.")
    types: dict[str, Literal["nominal"]] = Field(default={}, description="A mapping.")
    files: list[Path] = Field(default=[], description="A list.")
    name: str = Field(default="tab", description="A word.")


def test_a_field_gives_its_type_default_and_description():
    @fill_docstring(options=field_entries(Example, omit=["size"]), size=field_entries(Example, only=["size"]))
    def function():
        """Costs $size.

        $size
        $options
        """

    assert function.__doc__.splitlines() == [
        "Costs $size.",
        "",
        "size : int",
        "    Required.",
        """quote : {'"', "none"} or None, default=None""",
        "    A choice.",
        'types : dict of str to {"nominal"}, default={}',
        "    A mapping.",
        "files : list of path-like, default=[]",
        "    A list.",
        'name : str, default="tab"',
        "    A word.",
    ]
