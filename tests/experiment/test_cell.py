"""Cell files."""

from tests.experiment.support import (
    finish,
    process,
    resume,
    stored_cells,
    summary,
)


def test_damaged_cells_are_computed_again(unbroken):
    resume()
    empty, cut, flipped, swapped, whole = stored_cells()[:5]
    empty.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-1])
    content = bytearray(flipped.read_bytes())
    content[-9] ^= 1
    flipped.write_bytes(content)
    swapped.write_bytes(whole.read_bytes())
    with process("run", "small.yaml", "--out", "out") as started:
        status, output = finish(started)
    assert (status, summary("out")) == (0, unbroken)
    assert "44 stored, 4 to compute" in output
