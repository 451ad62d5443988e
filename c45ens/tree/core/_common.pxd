# The records and constants that growing, pruning and predicting share.
#
# A *case* is a training row with a weight. Below a test at which its value is unknown, a case carries only a
# fraction of the row's weight. The comments of the core use this notation:
#
#   W      the weight of a node's cases: K where an attribute's value is known, and U where it is not
#   K_b    the known weight that goes down branch b
#   m      the weight that two branches of a test must reach (`min_cases`)
#   M      the weight that both sides of a numeric cut must reach (`min_side_weight`)
#   xlogx  x·log2(x)
#   I(n)   the information in class weights n: xlogx of their sum, less the sum of their xlogx. This is their
#          entropy in bits times their total weight.

from libc.stdint cimport int32_t, int64_t, uint64_t

# Macros, not variables, so that every module sees them as constants.
cdef extern from *:
    const double TIE "1e-9"  # quantities this close are equal, so that rounding never decides
    const double EPSILON "1e-3"  # the slack that the original C4.5 allows in gains and errors


cdef enum:
    # With more levels than this, a test may be sparse (see `branch_of`), and `Partitioner` defers the cases
    # of unknown value. Both keep memory from growing as levels times cases.
    FEW_LEVELS = 64


cdef struct Case:
    double weight
    int32_t row  # in the data set
    int32_t label  # the index of its class


cdef struct Node:  # an element of `Tree.nodes`
    double threshold  # NaN unless the test is numeric
    int32_t attribute  # -1 at a leaf
    int32_t first_child  # the children lie together, one for each branch
    int32_t n_children
    int32_t subset  # where the test's entry starts in the tree's `subsets`, or -1
    int32_t prediction  # the class given to new rows; differs from `label` only where classes tie
    int32_t label  # the class that C4.5 prints
    double weight  # of the training cases that reach it
    double error  # the weight that its subtree misclassifies; after pruning, the pessimistic estimate
    int32_t first_class  # where its entries start in the tree's `class_weights`
    int32_t n_classes  # only the classes present have an entry


cdef struct ClassWeight:  # an element of `Tree.class_weights`
    double weight
    Py_ssize_t label


cdef union Bits:  # reads the bits of a double as an integer, and back
    double as_double
    uint64_t as_unsigned
    int64_t as_signed


cdef inline double if_else(bint condition, double if_true, double if_false) noexcept nogil:
    """`if_true if condition else if_false`, without a jump that the CPU could mispredict.

    `condition` must be 0 or 1, so that its negative is a mask of no bits or all.
    """
    cdef Bits one, other
    one.as_double = if_true
    other.as_double = if_false
    other.as_unsigned ^= (other.as_unsigned ^ one.as_unsigned) & -(<uint64_t> condition)
    return other.as_double


cdef inline bint is_sparse(const Node* test, const int32_t* subsets) noexcept nogil:
    """Whether a test has branches for only some of its attribute's levels; see `branch_of`."""
    return test.subset >= 0 and subsets[test.subset] < 0


cdef inline int position_among(const int32_t* levels, int n, int level) noexcept nogil:
    """The position of `level` among n ascending levels, or n if it is absent. It is a binary search."""
    cdef int half, position = 0, n_left = n
    while n_left > 1:
        half = n_left >> 1
        # if levels[position + half] <= level: position += half
        position += half * (levels[position + half] <= level)
        n_left -= half
    return position if n and levels[position] == level else n


cdef inline int branch_of(const Node* test, const int32_t* subsets, double value) noexcept nogil:
    """The branch of `test` that a value takes, or -1 if the value is unknown (NaN) or has no branch.

    `subsets` is the tree's array of that name. There are four kinds of test:

    - A numeric test has a threshold, and sends the values above it down branch 1.
    - A plain nominal test has no entry in `subsets`, and sends level i down branch i.
    - A subset test's entry is the number of levels, and then each level's branch.
    - A sparse test's entry is that number negated, and then the levels that have a branch of their own,
      ascending. Its last child stands for the empty leaves of all the other levels.
    """
    if test.threshold == test.threshold:  # only NaN differs from itself
        return value > test.threshold if value == value else -1
    if test.subset < 0:
        return <int> value if 0 <= value < test.n_children else -1
    cdef const int32_t* entry = subsets + test.subset
    if entry[0] >= 0:
        return entry[1 + <int> value] if 0 <= value < entry[0] else -1
    return position_among(entry + 1, test.n_children - 1, <int> value) if 0 <= value < -entry[0] else -1
