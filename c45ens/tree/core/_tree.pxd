from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport TIE, ClassWeight, Node
from c45ens.tree.core._tally cimport Leaf, Tally, count_class
from c45ens.tree.core._workspace cimport Workspace


cdef struct Step:  # a node, cut down to what walking needs
    double threshold  # nominal: above the last level that has its own branch
    int32_t first_child  # a leaf is its own
    int32_t attribute  # complemented if nominal


cdef struct Arrays:
    const Node* nodes
    const ClassWeight* class_weights
    const int32_t* subsets
    const double* costs  # NULL if all are 1
    # Made when the tree first classifies:
    const Step* steps
    const int32_t* predictions
    bint numeric_only
    Py_ssize_t n_nodes


cdef class FlatTree:
    cdef readonly object nodes, class_weights, subsets, costs
    cdef readonly int n_classes
    cdef Arrays arrays
    cdef readonly int n_attributes  # the least width of a table that it can classify
    cdef object walking  # owns the steps and predictions


cdef class TreeBuffer(Workspace):  # as grown, children follow their parent; dropped nodes stay until `finish`
    cdef Node* nodes
    cdef ClassWeight* class_weights
    cdef int32_t* subsets
    cdef Py_ssize_t n_nodes, n_class_weights, n_subsets
    cdef int32_t* kept  # after `finish`: where each of its nodes lies here

    cdef int load(self, FlatTree tree) except -1
    cdef Py_ssize_t add_leaves(self, Py_ssize_t n, int label) except -1 nogil
    cdef Py_ssize_t add_entry(self, int head, const int32_t* items, int n) except -1 nogil
    cdef int branch_sparsely(self, Py_ssize_t index, int n_levels, const int32_t* own, int n) except -1 nogil
    cdef int record(self, Py_ssize_t node, Tally tally, Leaf leaf) except -1 nogil
    cdef void collapse(self) noexcept nogil
    cdef tuple finish(self)


cdef inline void make_leaf(Node* node) noexcept nogil:
    node.attribute = node.subset = -1
    node.first_child = node.n_children = 0


cdef inline double label_cutoff(Leaf leaf) noexcept nogil:
    """What a class must be cost_weighted to tie with the heaviest. Boosting makes whole leaves lighter than TIE."""
    return leaf.heaviest - TIE * min(leaf.weight, 1.0)


cdef inline Leaf as_leaf(TreeBuffer tree, Py_ssize_t node, const double* costs) noexcept nogil:
    cdef Leaf leaf = Leaf(0, 0, 0)
    cdef int k
    for k in range(tree.nodes[node].n_classes):
        count_class(&leaf, tree.class_weights[tree.nodes[node].first_class + k], costs)
    return leaf


cdef inline void add_node(Tally tally, TreeBuffer tree, Py_ssize_t node, double sign) noexcept nogil:
    tally.add_weights(tree.class_weights + tree.nodes[node].first_class, tree.nodes[node].n_classes, sign)
