# A tree as three flat arrays: nodes, class weights, and the entries of subset and sparse tests.

from libc.stdint cimport INT32_MAX, int32_t

from c45ens.tree.core._common cimport TIE, ClassWeight, Node
from c45ens.tree.core._tally cimport LeafStats, Tally, add_class
from c45ens.tree.core._workspace cimport Workspace, reserve


cdef struct Step:  # a node, cut down to what predict/_walk.pxd needs, so that more fit in the cache
    double threshold  # of a nominal test: just above the last level that has its own branch
    int32_t first_child  # a leaf is its own child
    int32_t attribute  # complemented (~attribute) if it is nominal


cdef struct Arrays:  # a finished tree, for code without the GIL
    const Node* nodes
    const ClassWeight* class_weights
    const int32_t* subsets
    const double* costs  # NULL if all are 1
    # These are made when the tree first classifies:
    const Step* steps  # per node
    const int32_t* predictions  # per node
    bint numeric_only  # no test is nominal
    Py_ssize_t n_nodes


cdef class FlatTree:
    # A finished tree. Its arrays are read-only, and its nodes lie in breadth-first order.
    cdef readonly object nodes, class_weights, subsets, costs
    cdef readonly int n_classes
    cdef Arrays arrays
    cdef readonly int n_attributes  # the least width of a table that it can classify
    cdef object walk_arrays  # keeps `arrays.steps` and `arrays.predictions` alive

    # Keep for all later walks the steps and predictions that predict/ has written in two NumPy arrays.
    cdef int keep_steps(self, steps, predictions, bint numeric_only) except -1


cdef class TreeBuffer(Workspace):
    # A tree that is being grown or pruned. Node 0 is the root. As grown, children lie after their parent.
    # Nodes that are cut off stay until `finish`. Whatever adds to an array may move it.
    cdef Node* nodes
    cdef ClassWeight* class_weights
    cdef int32_t* subsets
    cdef Py_ssize_t n_nodes, n_class_weights, n_subsets
    cdef int32_t* kept  # after `finish`: where each node of the finished tree lies here

    # Drop all nodes.
    cdef void clear(self) noexcept nogil
    # Become a copy of `tree`.
    cdef int load(self, FlatTree tree) except -1
    # Append n leaves of that class with no cases, and return the index of the first.
    cdef Py_ssize_t add_leaves(self, Py_ssize_t n, int label) except -1 nogil
    # Append `head` and n items to `subsets`, as `branch_of` reads them. Return where the entry starts.
    cdef Py_ssize_t add_entry(self, int head, const int32_t* items, int n) except -1 nogil
    # Make a node a sparse test on its attribute, which has `n_levels`, with a branch for each of n ascending
    # `levels`. It must be a leaf or a sparse test; a level keeps the child that it had.
    cdef int branch_sparsely(
        self, Py_ssize_t index, int n_levels, const int32_t* levels, int n
    ) except -1 nogil
    # Give a node the class weights of `tally`, whose `finish` returned `leaf`, with their class and error.
    cdef int record(self, Py_ssize_t node, Tally tally, LeafStats leaf) except -1 nogil
    # From the leaves up, drop each test that saves no training error, as C4.5 does before it prunes. Children
    # must lie after their parents, and each node's `error` must be its error as a leaf.
    cdef void collapse(self) noexcept nogil
    # The three NumPy arrays of a `FlatTree`, with the nodes that the root still reaches.
    cdef tuple finish(self)


cdef inline Py_ssize_t add_class_weights(TreeBuffer tree, const ClassWeight* weights, int n) except -1 nogil:
    """Append n items, which must lie elsewhere, to the tree's `class_weights`. Return where they start."""
    cdef Py_ssize_t k, first = tree.n_class_weights
    tree.n_class_weights += n
    if tree.n_class_weights > INT32_MAX:
        raise MemoryError
    reserve(tree, &tree.class_weights, tree.n_class_weights * sizeof(ClassWeight))
    for k in range(n):
        tree.class_weights[first + k] = weights[k]
    return first


cdef inline void make_leaf(Node* node) noexcept nogil:
    """Drop the node's test, and with it the subtree."""
    node.attribute = node.subset = -1
    node.first_child = node.n_children = 0


cdef inline double label_cutoff(LeafStats leaf) noexcept nogil:
    """What a class must weigh to tie with the heaviest.

    The margin shrinks with the leaf, since boosting can make a whole leaf lighter than TIE.
    """
    return leaf.heaviest - TIE * min(leaf.weight, 1.0)


cdef inline LeafStats as_leaf(TreeBuffer tree, Py_ssize_t node, const double* costs) noexcept nogil:
    """The leaf that a node's recorded class weights would make. `costs` may be NULL."""
    cdef LeafStats leaf = LeafStats(0, 0, 0)
    cdef int k
    for k in range(tree.nodes[node].n_classes):
        add_class(&leaf, tree.class_weights[tree.nodes[node].first_class + k], costs)
    return leaf


cdef inline void add_node(Tally tally, TreeBuffer tree, Py_ssize_t node, double sign) noexcept nogil:
    """Add a node's recorded class weights to `tally`, or subtract them if `sign` is -1."""
    tally.add_weights(tree.class_weights + tree.nodes[node].first_class, tree.nodes[node].n_classes, sign)
