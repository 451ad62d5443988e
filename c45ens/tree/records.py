"""The records of a tree's arrays. They mirror the structs in _common.pxd."""

import numpy as np

NODE = np.dtype(
    [
        ("threshold", np.float64),
        ("attribute", np.int32),
        ("first_child", np.int32),
        ("n_children", np.int32),
        ("subset", np.int32),
        ("prediction", np.int32),
        ("label", np.int32),
        ("weight", np.float64),
        ("error", np.float64),
        ("first_class", np.int32),
        ("n_classes", np.int32),
    ],
    align=True,
)
CLASS_WEIGHT = np.dtype([("weight", np.float64), ("label", np.intp)], align=True)
