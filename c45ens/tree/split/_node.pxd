# What the search for a test is told about the current node, and what it answers.

from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport Case, ClassWeight


cdef struct NodeStats:
    const Case* cases
    Py_ssize_t start  # of the cases, on the case stack
    Py_ssize_t n
    const ClassWeight* classes  # those present; there are at least two
    int n_classes
    double weight  # W
    double inverse_weight  # 1 / W
    double weight_info  # xlogx(W)
    double info  # I(n) of all the cases
    bint integer_weights  # every case's weight is known to be an integer, so sums are exact


cdef struct SplitScore:
    double gain  # NO_TEST if the attribute is unusable
    double split_info


cdef struct Candidate:  # a test that may yet be chosen
    int attribute  # -1 for none
    int32_t low, high  # of a cut: the codes of the values on either side
    double gain, criterion  # only for the pool


cdef struct AttributeScores:  # per attribute of the data, its best test at this node
    double* gains  # less any penalty; NO_TEST if the attribute is unusable
    double* split_infos
    Candidate* tests


cdef struct Split:  # the chosen test
    int attribute, n_branches
    double lower, upper  # of a cut: the values on either side
    const int32_t* branches  # of a subset test: each level's branch, valid until the next choice; else NULL


cdef inline Candidate no_candidate() noexcept nogil:
    """The answer where no test is eligible."""
    return Candidate(attribute=-1, low=0, high=0, gain=0, criterion=0)


cdef inline Split plain_split(int attribute, int n_levels) noexcept nogil:
    """A test with a branch per level, or for a numeric attribute a cut whose values are still to be set."""
    return Split(attribute=attribute, n_branches=n_levels or 2, lower=0, upper=0, branches=NULL)
