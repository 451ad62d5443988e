# The records and constants that the core's modules share.
#
# Notation. A case is a row with its weight, which is a fraction of the row's below a test of unknown value.
#   W     the weight of a node's cases: K where an attribute's value is known, and U where it is not
#   K_b   the known weight that goes down branch b
#   m     the weight that two branches of a test must reach (`min_cases`); M is that of a cut's lighter side
#   T     the number of an attribute's candidate cuts
#   I(n)  the information in class weights n: xlogx of their sum, less the sum of their xlogx

from libc.stdint cimport int32_t, int64_t, uint64_t

# Macros, not variables, so that every module sees them as constants.
cdef extern from *:
    const double TIE "1e-9"  # quantities this close are equal, so that rounding never decides
    const double EPSILON "1e-3"  # C4.5's slack on gains and errors; its negative marks a useless test


cdef enum:
    FEW_LEVELS = 64  # past this, a test may be sparse (see `branch_of`) and defers its fractions (`Partitioner`)


cdef struct Case:
    double weight
    int32_t row
    int32_t label


cdef struct Node:  # an element of `Tree.nodes`
    double threshold  # NaN unless the test is numeric
    int32_t attribute  # -1 at a leaf
    int32_t first_child
    int32_t n_children
    int32_t subset  # where the test's entry starts in the tree's `subsets`, or -1
    int32_t prediction  # differs from `label` only where pruning kept a label that ties
    int32_t label
    double weight
    double error
    int32_t first_class  # where its entries start in the tree's `class_weights`
    int32_t n_classes


cdef struct ClassWeight:  # an element of `Tree.class_weights`
    double weight
    Py_ssize_t label


cdef union Bits:
    double as_double
    uint64_t as_unsigned
    int64_t as_signed


cdef inline double if_else(bint condition, double if_true, double if_false) noexcept nogil:
    """A conditional, in a form that compilers do not turn into a jump, which would be mispredicted."""
    cdef Bits one, other
    one.as_double, other.as_double = if_true, if_false
    other.as_unsigned ^= (other.as_unsigned ^ one.as_unsigned) & -(<uint64_t> condition)
    return other.as_double


cdef inline bint is_sparse(const Node* test, const int32_t* subsets) noexcept nogil:
    return test.subset >= 0 and subsets[test.subset] < 0


cdef inline int place_among(const int32_t* levels, int n, int level) noexcept nogil:
    """Where a level is among n ascending ones, or n."""
    cdef int half, place = 0, left = n
    while left > 1:
        half = left >> 1
        place += half * (levels[place + half] <= level)
        left -= half
    return place if n and levels[place] == level else n


cdef inline int branch_of(const Node* test, const int32_t* subsets, double value) noexcept nogil:
    """The branch that a value takes, or -1 if it is unknown or has none.

    A subset test's entry in `subsets` is the number of levels, then each level's branch. A sparse test's is
    that number negated, then the levels that have a branch of their own, ascending. Its last child stands
    for the empty leaves of all the others.
    """
    if test.threshold == test.threshold:
        return value > test.threshold if value == value else -1
    if test.subset < 0:
        return <int> value if 0 <= value < test.n_children else -1
    cdef const int32_t* entry = subsets + test.subset
    if entry[0] >= 0:
        return entry[1 + <int> value] if 0 <= value < entry[0] else -1
    return place_among(entry + 1, test.n_children - 1, <int> value) if 0 <= value < -entry[0] else -1
