# What split search is told about the node in hand, and what it answers.

from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport Case, ClassWeight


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


cdef struct Candidate:  # a test that is still in the running
    int attribute  # -1: none
    int32_t low, high  # numeric: the codes of the values on either side of the cut
    double gain, score  # only for the pool


cdef struct Split:  # the chosen test
    int attribute, n_branches
    double lower, upper  # numeric: the values on either side of the cut
    const int32_t* branches  # subset test: each level's branch, until the next choice; else NULL
