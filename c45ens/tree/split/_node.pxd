# What split search is told about the node in hand, and what it answers.

from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport Case, ClassWeight


cdef struct Rules:
    bint classic
    bint by_gain
    bint subsets
    double min_cases
    double min_gap
    int n_classes  # declared, whether or not they occur


cdef struct Site:
    const Case* cases
    Py_ssize_t start  # of the cases, on the case stack
    Py_ssize_t n
    const ClassWeight* classes  # those present
    int n_classes
    double weight  # W
    double per_weight  # 1 / W
    double weight_info  # xlogx(W)
    double info  # I(n) of all the cases


cdef struct Rating:
    double gain  # NOT_A_CUT if the attribute is unusable
    double split_info


cdef struct Split:
    int attribute  # -1: none
    int32_t low, high  # numeric: the batch's codes of the values on either side of the cut
    double gain
