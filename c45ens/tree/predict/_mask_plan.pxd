from libc.stdint cimport int32_t, uint16_t

from c45ens.tree.core._common cimport ClassWeight, Node
from c45ens.tree.core._tree cimport Arrays
from c45ens.tree.core._workspace cimport Workspace

cdef enum:
    PLANES = 16
    MOST_DEPTH = 500
    NO_ROW = PLANES  # the slots start with the planes
    EVERY_ROW = PLANES + 1
    N_SLOTS = EVERY_ROW + 2 * MOST_DEPTH + 3
    NO_MASK = 1  # the first mask has every row, and this one none
    NARROW = 4  # up to so many classes, `distributions` lists even those that a leaf lacks
    WIDEST = 16  # with more classes, a leaf lists only those that it has


cdef struct Cut:
    double threshold
    int32_t column
    int32_t mask


cdef struct TestedColumn:  # an attribute that some tree tests
    int32_t attribute
    int32_t n_levels  # 0 if numeric
    int32_t unknown  # the mask of the rows without a value
    int32_t first_mask  # a spare, before those of its cuts
    int32_t n_cuts
    int32_t window  # a power of two above the number of thresholds in any bucket
    Py_ssize_t first_threshold  # they ascend, and a window of infinities follows
    Py_ssize_t first_bucket
    double low, scale, last_bucket  # see `bucket_of`


cdef struct Fork:
    int32_t test, unknown  # masks: of the rows that go right, and of those that go both ways
    uint16_t left, right, to, plane  # slots


cdef struct Gate:  # a node's masks
    int32_t onward  # the rows that take its branch or a later one
    int32_t unknown  # those that its own test splits


cdef struct LaidNode:  # a node, for `_fractions`
    double weight
    int32_t onward, past, unknown  # masks: as in its gate, and the next branch's `onward`
    int32_t depth
    int32_t end  # of its subtree
    int32_t first_class, n_classes  # in `distributions`; a test has none


cdef struct Toggle:  # masks
    int32_t to, source, lower, upper


cdef struct Share:
    double value
    int32_t label
    int32_t next  # of the same leaf, or 0


cdef struct LaidTree:
    Arrays tree
    double vote
    Py_ssize_t first_gate
    Py_ssize_t first_fork, n_forks  # leaf number n_forks + 1 adds nothing
    Py_ssize_t first_output, n_outputs  # in `table` or `shares`
    Py_ssize_t first_visit, depth


cdef struct PendingBranch:  # the children of a test from `branch` on, waiting to be laid out
    int32_t node, branch, depth
    int32_t taken, unknown  # masks
    uint16_t left, right
    Py_ssize_t fork  # the one on its left


cdef class MaskPlan(Workspace):
    cdef object owners
    cdef bint by_distribution
    cdef int n_classes, n_attributes
    cdef int width  # of a row of `table`; 0 if the leaves have `shares` instead
    cdef LaidTree* members
    cdef TestedColumn* columns
    cdef Fork* forks
    cdef Gate* gates
    cdef Toggle* toggles
    cdef double* thresholds
    cdef int32_t* buckets  # the number of a column's thresholds in those before
    cdef double* table
    cdef Share* shares
    cdef LaidNode* visits
    cdef ClassWeight* distributions
    cdef bint has_visits
    cdef readonly double votes
    cdef readonly Py_ssize_t n_members, n_columns, n_forks, n_toggles, n_masks
    # While it is written:
    cdef Cut* cuts
    cdef int32_t* column_of  # by attribute, plus one
    cdef int32_t* leaves
    cdef Py_ssize_t n_cuts, n_gates, n_outputs, n_visits, n_distributed

    cdef int add_forks(self, LaidTree* member) except -1
    cdef int start_test(self, const LaidTree* member, PendingBranch* at) except -1
    cdef int pass_branch(self, const LaidTree* member, PendingBranch* at) except -1
    cdef bint add_alike(self, const Arrays* tree, const Node* one, const Node* other) noexcept
    cdef int32_t cut(self, int attribute, double threshold) except 0
    cdef int32_t toggle(self, int32_t source, const Node* test, const int32_t* entry, int branch) except -1
    cdef int add_outputs(self, LaidTree* member) except -1
    cdef int need_visits(self) except -1
    cdef int add_visits(self, LaidTree* member, int at, int32_t past, int depth) except -1
    cdef int number_cuts(self) except -1
    cdef int fill_buckets(self) except -1


cdef inline int32_t bucket_of(double value, double low, double scale, double last) noexcept nogil:
    """Never falls as the value rises, so only the thresholds in a value's own bucket need comparing."""
    cdef double place = (value - low) * scale
    place = place if place > 0 else 0
    return <int32_t> (place if place < last else last)
