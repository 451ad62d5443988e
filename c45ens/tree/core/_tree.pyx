"""A tree as flat arrays: finished (`FlatTree`), or being written (`TreeBuffer`)."""

import numpy as np

cimport cython
from libc.math cimport NAN
from libc.string cimport memcpy

from c45ens.tree.core._common cimport EPSILON, branch_of
from c45ens.tree.core._tally cimport first_reaching
from c45ens.tree.core._workspace cimport address, reserve

# NumPy's records are read off the C structs, so that the two cannot differ.
cdef Node a_node
cdef ClassWeight a_class_weight
NODE = np.asarray(<Node[:1]> &a_node).dtype
CLASS_WEIGHT = np.asarray(<ClassWeight[:1]> &a_class_weight).dtype


cdef frozen(array, dtype):
    array = np.ascontiguousarray(array, dtype=dtype)
    array.setflags(False)
    return array


cdef inline Py_ssize_t entry_size(const Node* node, const int32_t* subsets) noexcept nogil:
    """How many items of `subsets` belong to a node."""
    if node.n_children == 0 or node.subset < 0:
        return 0
    return node.n_children if subsets[node.subset] < 0 else 1 + subsets[node.subset]


cdef class FlatTree:
    def __cinit__(self, nodes, class_weights, subsets, int n_classes, costs=None):
        cdef Py_ssize_t i
        self.nodes = frozen(nodes, NODE)
        self.class_weights = frozen(class_weights, CLASS_WEIGHT)
        self.subsets = frozen(subsets, np.int32)
        self.costs = None if costs is None else frozen(np.array(costs), np.float64)
        self.n_classes = n_classes
        self.arrays = Arrays(
            nodes=<Node*> address(self.nodes),
            class_weights=<ClassWeight*> address(self.class_weights),
            subsets=<int32_t*> address(self.subsets),
            costs=<double*> address(self.costs),
            steps=NULL,
            predictions=NULL,
            numeric_only=False,
            n_nodes=len(self.nodes),
        )
        for i in range(self.arrays.n_nodes):
            self.n_attributes = max(self.n_attributes, self.arrays.nodes[i].attribute + 1)

    def __reduce__(self):
        return type(self), (self.nodes, self.class_weights, self.subsets, self.n_classes, self.costs)

    cdef int keep_steps(self, steps, predictions, bint numeric_only) except -1:
        if self.walk_arrays is None:  # another thread may have been quicker, and be walking its arrays now
            self.walk_arrays = steps, predictions
            self.arrays.numeric_only = numeric_only
            self.arrays.predictions = <int32_t*> address(predictions)
            self.arrays.steps = <Step*> address(steps)
        return 0


@cython.final
cdef class TreeBuffer(Workspace):
    cdef void clear(self) noexcept nogil:
        self.n_nodes = self.n_class_weights = self.n_subsets = 0

    cdef int load(self, FlatTree tree) except -1:
        self.n_nodes = len(tree.nodes)
        self.n_class_weights = len(tree.class_weights)
        self.n_subsets = len(tree.subsets)
        reserve(self, &self.nodes, tree.nodes.nbytes)
        reserve(self, &self.class_weights, tree.class_weights.nbytes)
        reserve(self, &self.subsets, tree.subsets.nbytes)
        memcpy(self.nodes, tree.arrays.nodes, tree.nodes.nbytes)
        memcpy(self.class_weights, tree.arrays.class_weights, tree.class_weights.nbytes)
        memcpy(self.subsets, tree.arrays.subsets, tree.subsets.nbytes)
        return 0

    cdef Py_ssize_t add_leaves(self, Py_ssize_t n, int label) except -1 nogil:
        cdef Py_ssize_t i, first = self.n_nodes
        self.n_nodes += n
        if self.n_nodes > INT32_MAX:
            raise MemoryError
        reserve(self, &self.nodes, self.n_nodes * sizeof(Node))
        for i in range(first, self.n_nodes):
            self.nodes[i] = Node(
                threshold=NAN, attribute=-1, first_child=0, n_children=0, subset=-1, prediction=label,
                label=label, weight=0, error=0, first_class=0, n_classes=0,
            )
        return first

    cdef Py_ssize_t add_entry(self, int head, const int32_t* items, int n) except -1 nogil:
        cdef Py_ssize_t first = self.n_subsets
        self.n_subsets += 1 + n
        if self.n_subsets > INT32_MAX:
            raise MemoryError
        reserve(self, &self.subsets, self.n_subsets * sizeof(int32_t))
        self.subsets[first] = head
        memcpy(self.subsets + first + 1, items, n * sizeof(int32_t))
        return first

    cdef int branch_sparsely(
        self, Py_ssize_t index, int n_levels, const int32_t* levels, int n
    ) except -1 nogil:
        cdef Node node = self.nodes[index]
        cdef Py_ssize_t b, old_branch, first = self.add_leaves(n + 1, node.label)
        if node.n_children:
            for b in range(n):
                old_branch = branch_of(&node, self.subsets, levels[b])
                self.nodes[first + b] = self.nodes[node.first_child + old_branch]
            self.nodes[first + n] = self.nodes[node.first_child + node.n_children - 1]  # for all other levels
        node.first_child = first
        node.n_children = n + 1
        node.subset = self.add_entry(-n_levels, levels, n)
        self.nodes[index] = node
        return 0

    cdef int record(self, Py_ssize_t node, Tally tally, LeafStats leaf) except -1 nogil:
        cdef Node* target = &self.nodes[node]
        cdef const double* costs = tally.params.costs
        target.first_class = add_class_weights(self, tally.present, tally.n_present)
        target.n_classes = tally.n_present
        target.weight = leaf.weight
        target.error = leaf.error
        target.label = first_reaching(tally.present, tally.n_present, costs, label_cutoff(leaf))
        # Classifying compares shares, not weights, so its margin for a tie grows with the leaf.
        target.prediction = first_reaching(
            tally.present, tally.n_present, costs, leaf.heaviest - TIE * leaf.weight
        )
        return 0

    cdef void collapse(self) noexcept nogil:
        cdef Py_ssize_t i, b
        cdef Node* node
        cdef double error
        for i in range(self.n_nodes - 1, -1, -1):
            node = &self.nodes[i]
            if node.n_children:
                error = 0
                for b in range(node.first_child, node.first_child + node.n_children):
                    error += self.nodes[b].error
                if error >= node.error - EPSILON:
                    make_leaf(node)
                node.error = error

    cdef tuple finish(self):
        # A breadth-first walk, with `kept` as its queue, sizes the arrays. A second pass fills them.
        cdef Py_ssize_t i = 0, k, n_nodes = 1, n_class_weights = 0, n_subsets = 0
        cdef Node* node
        reserve(self, &self.kept, self.n_nodes * sizeof(int32_t))
        with nogil:
            self.kept[0] = 0
            while i < n_nodes:
                node = &self.nodes[self.kept[i]]
                for k in range(node.n_children):
                    self.kept[n_nodes + k] = node.first_child + k
                n_nodes += node.n_children
                n_class_weights += node.n_classes
                n_subsets += entry_size(node, self.subsets)
                i += 1

        nodes = np.empty(n_nodes, NODE)
        class_weights = np.empty(n_class_weights, CLASS_WEIGHT)
        subsets = np.empty(n_subsets, np.int32)
        cdef Node* new_nodes = <Node*> address(nodes)
        cdef ClassWeight* new_weights = <ClassWeight*> address(class_weights)
        cdef int32_t* new_subsets = <int32_t*> address(subsets)
        cdef Py_ssize_t size, next_child = 1, next_class = 0, next_entry = 0
        with nogil:
            for i in range(n_nodes):
                node = &new_nodes[i]
                node[0] = self.nodes[self.kept[i]]
                for k in range(node.n_classes):
                    new_weights[next_class + k] = self.class_weights[node.first_class + k]
                size = entry_size(node, self.subsets)
                if size:
                    memcpy(new_subsets + next_entry, self.subsets + node.subset, size * sizeof(int32_t))
                    node.subset = next_entry
                    next_entry += size
                node.first_class = next_class
                node.first_child = next_child if node.n_children else 0
                node.threshold = node.threshold if node.n_children else NAN
                next_class += node.n_classes
                next_child += node.n_children
        return nodes, class_weights, subsets


def compact(FlatTree tree not None, bint collapse=False):
    """The arrays of the nodes that the root reaches, and the index that each of those had in `tree`.

    With `collapse`, tests that save no training error are dropped first.
    """
    cdef TreeBuffer buffer = TreeBuffer()
    cdef Py_ssize_t i
    buffer.load(tree)
    if collapse:
        for i in range(buffer.n_nodes):
            if buffer.nodes[i].n_children:
                buffer.nodes[i].error = as_leaf(buffer, i, tree.arrays.costs).error
        buffer.collapse()
    arrays = buffer.finish()
    return arrays, np.array(<int32_t[:len(arrays[0])]> buffer.kept)
