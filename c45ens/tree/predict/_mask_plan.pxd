# The plan that `_scorer` runs on each block of rows. The package's docstring explains masks, cuts, forks,
# edges and planes by an example.
#
# The plan holds no masks, only their numbers, which index two arrays of the scorer:
#
#   masks  depend on the block's values alone, and serve all the trees. First come ALL_ROWS and NO_ROWS, then
#          the rows that lack each column's value and the results of level toggles, and last the cuts.
#   slots  are scratch space for the tree in hand: its planes, two constants, and the edges still needed.
#
# A nominal test is made of cuts too. With a branch per level, the rows past branch b are those of the cut
# `value > b + 0.5`. Subset tests and sparse tests are put together level by level, with `LevelToggle`.

from libc.stdint cimport int32_t, uint16_t

from c45ens.tree.core._common cimport ClassWeight, Node
from c45ens.tree.core._tree cimport Arrays
from c45ens.tree.core._workspace cimport Workspace

cdef enum:
    PLANES = 16  # the bits of a leaf's number
    MAX_DEPTH = 500
    # Two masks.
    ALL_ROWS = 0
    NO_ROWS = 1
    # The slots that follow the planes. Each depth then has two for edges.
    EMPTY_SLOT = PLANES
    FULL_SLOT = PLANES + 1
    FIRST_EDGE_SLOT = PLANES + 2
    N_SLOTS = FIRST_EDGE_SLOT + 2 * (MAX_DEPTH + 1)
    # Up to so many classes, a leaf has a value for every class, so that they can be added as one vector.
    MAX_DENSE_SCORES = 16  # in its scores
    MAX_DENSE_DISTRIBUTION = 4  # in its distribution for split rows


cdef struct Cut:  # value > threshold
    double threshold
    int32_t column  # in `columns`
    int32_t mask


cdef struct TestedColumn:  # an attribute that some tree tests
    int32_t attribute
    int32_t n_levels  # 0 if it is numeric
    int32_t unknown  # the mask of the rows that lack a value
    int32_t first_mask  # a spare mask, which those of its cuts follow, by ascending threshold
    int32_t n_cuts  # distinct ones
    int32_t window  # a power of two above the number of thresholds in any one bucket
    Py_ssize_t first_threshold  # in `thresholds`. They ascend, and infinities follow to pad a search.
    Py_ssize_t first_bucket  # in `bucket_starts`
    double low, scale, last_bucket  # the arguments of `bucket_of`


cdef struct LevelToggle:
    # masks[result] = masks[source], with the rows of one level added if they were out, or else removed.
    int32_t result, source
    int32_t from_level, past_level  # the cuts just below and just above the level, which differ in its rows


cdef struct Fork:
    # slots[result] = slots[right_edge] | (slots[left_edge] & masks[goes_right])
    # slots[plane] ^= slots[result]
    int32_t goes_right
    int32_t unknown  # the mask of the rows that its test would split
    uint16_t left_edge, right_edge, result, plane


cdef struct SparseScore:  # what a leaf adds to one class; a leaf has a linked list of these
    double value
    int32_t label
    int32_t next  # counted from the tree's `first_score`; 0 ends the list


cdef struct NodeMasks:  # noted for each node while its forks are planned, for its `NodeVisit`
    int32_t from_branch  # the rows that its parent's test sends down its branch or a later one
    int32_t unknown  # the rows that its own test would split


cdef struct NodeVisit:  # a node as `_fractions` reads it. A tree's visits are listed depth first.
    double weight  # of its training cases
    int32_t from_branch  # as in `NodeMasks`
    int32_t past_branch  # the rows that its parent's test sends down a later branch
    int32_t unknown  # as in `NodeMasks`
    int32_t depth
    int32_t end  # the first visit after its subtree
    int32_t first_class, n_classes  # a leaf's items in `distributions`: at least one. A test has none.


cdef struct PlannedTree:
    Arrays tree
    double vote
    Py_ssize_t first_node  # in `node_masks`
    Py_ssize_t first_fork, n_forks  # there is one leaf more than there are forks
    # Its rows of `dense_scores`, or items of `sparse_scores`, by leaf number. After those of its leaves comes
    # that of a *blank leaf*, which adds nothing, and then any further items of the linked lists.
    Py_ssize_t first_score, n_scores
    Py_ssize_t first_visit, depth  # set by `make_visits`


cdef struct PendingBranches:  # the branches of a node from `branch` on, which have yet to be planned
    int32_t node, branch, depth
    int32_t from_branch  # the mask of the rows that the node's test sends down any of them
    int32_t unknown  # the mask of the rows that it would split
    uint16_t left_edge, right_edge  # the slots of the edges around their leaves
    Py_ssize_t left_fork  # the fork that makes the left edge


cdef class MaskPlan(Workspace):
    cdef object owners  # keeps the trees' memory alive
    cdef bint by_distribution  # whether a tree adds its class distribution, or else one vote
    cdef int n_classes, n_attributes
    cdef readonly double total_vote
    cdef readonly Py_ssize_t n_trees, n_columns, n_forks, n_toggles, n_masks
    cdef PlannedTree* trees

    # How to make a block's masks.
    cdef TestedColumn* columns
    cdef double* thresholds
    cdef int32_t* bucket_starts  # per column and bucket, how many thresholds lie in earlier buckets
    cdef LevelToggle* toggles  # in the order in which to apply them

    # How to find the leaves, and what they add. The scores include the trees' votes.
    cdef Fork* forks
    cdef int dense_width  # the classes, padded for vectors; 0 if there are too many and scores are sparse
    cdef double* dense_scores
    cdef SparseScore* sparse_scores

    # For split rows. The last two arrays are made when the first such row is met.
    cdef bint has_visits
    cdef NodeMasks* node_masks
    cdef NodeVisit* visits
    cdef ClassWeight* distributions  # each class's share of a leaf

    # Only for writing the plan.
    cdef bint merging_leaves, bucket_search  # the switches of `forest.PredictionPaths`
    cdef Cut* cuts  # with repeats
    cdef int32_t* column_of  # per attribute, its position in `columns` plus one; 0 if it has none
    cdef int32_t* leaves  # of the tree in hand: the node of each leaf number
    cdef Py_ssize_t n_cuts, n_nodes, n_scores, n_visits, n_shares

    # Write `visits` and `distributions`, unless that has been done. The caller must hold the GIL, which is
    # not released meanwhile, so that no other thread sees them half written.
    cdef int make_visits(self) except -1

    # The rest are private. Any may raise UnsuitableTree.

    # Append a tree's forks, each after those that make the edges around it, and list its `leaves`.
    cdef int add_forks(self, PlannedTree* planned) except -1
    # Set the two masks of `at`, which must stand at the first branch of a test.
    cdef int start_test(self, const PlannedTree* planned, PendingBranches* at) except -1
    # Move `at` on to its next branch, which must exist.
    cdef int next_branch(self, const PlannedTree* planned, PendingBranches* at) except -1
    # Whether two nodes are leaves that surely add the same scores.
    cdef bint can_merge(self, const Arrays* tree, const Node* one, const Node* other) noexcept
    # The provisional mask number of a cut, which is negative. The attribute must have a column.
    cdef int32_t add_cut(self, int attribute, double threshold) except 0
    # The mask that differs from `source` in the rows of one branch of a subset test or a sparse test. `entry`
    # is the test's, as `branch_of` reads it. A subset test's branch -1 is the levels that have no branch.
    cdef int32_t toggle_branch(
        self, int32_t source, const Node* test, const int32_t* entry, int branch
    ) except -1
    # Append what each of `leaves` adds to a row's scores. It must follow the same tree's `add_forks`.
    cdef int add_scores(self, PlannedTree* planned) except -1
    # After the last tree: give each distinct cut a mask, and put those in place of the provisional numbers.
    cdef int number_cuts(self) except -1
    # After `number_cuts`: fill `bucket_starts`, and the fields of each column that describe its buckets.
    cdef int fill_buckets(self) except -1
    # Append the visits of the subtree at node `index`. The last two arguments are for its `NodeVisit`.
    cdef int add_visits(self, PlannedTree* planned, int index, int32_t past_branch, int depth) except -1
    # Append each class's share of a leaf to `distributions`.
    cdef int add_distribution(self, const Arrays* tree, const Node* leaf) except -1


cdef inline int32_t bucket_of(double value, double low, double scale, double last) noexcept nogil:
    """A value's bucket, from 0 to `last`. Buckets start at `low` and are 1 / `scale` wide. NaN gets 0.

    However it rounds, the bucket never falls as the value rises. So a value is above every threshold of an
    earlier bucket and below those of a later one, and need only be compared with those of its own.
    """
    cdef double bucket = (value - low) * scale
    bucket = bucket if bucket > 0 else 0
    return <int32_t> (bucket if bucket < last else last)
