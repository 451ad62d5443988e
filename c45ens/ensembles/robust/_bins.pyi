from typing import Any

from c45ens.common.arrays import Floats, Ints

def find_bins(binning: Any, X: Floats, rows: Ints | None) -> Ints: ...
