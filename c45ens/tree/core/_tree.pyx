"""A tree as flat arrays: finished (`FlatTree`), or being written (`TreeBuffer`)."""

import numpy as np

cimport cython
from libc.math cimport NAN
from libc.stdint cimport INT32_MAX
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
            <Node*> address(self.nodes),
            <ClassWeight*> address(self.class_weights),
            <int32_t*> address(self.subsets),
            <double*> address(self.costs),
            NULL, NULL, False, 0,
        )
        for i in range(len(self.nodes)):
            self.n_attributes = max(self.n_attributes, self.arrays.nodes[i].attribute + 1)

    def __reduce__(self):
        return type(self), (self.nodes, self.class_weights, self.subsets, self.n_classes, self.costs)


@cython.final
cdef class TreeBuffer(Workspace):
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
        """Append empty leaves, and return the first."""
        cdef Py_ssize_t i, first = self.n_nodes
        self.n_nodes += n
        if self.n_nodes > INT32_MAX:
            raise MemoryError
        reserve(self, &self.nodes, self.n_nodes * sizeof(Node))
        for i in range(first, self.n_nodes):
            self.nodes[i] = Node(NAN, -1, 0, 0, -1, label, label, 0, 0, 0, 0)
        return first

    cdef Py_ssize_t add_entry(self, int head, const int32_t* items, int n) except -1 nogil:
        """Append to `subsets`, and return where."""
        cdef Py_ssize_t first = self.n_subsets
        self.n_subsets += 1 + n
        if self.n_subsets > INT32_MAX:
            raise MemoryError
        reserve(self, &self.subsets, self.n_subsets * sizeof(int32_t))
        self.subsets[first] = head
        memcpy(self.subsets + first + 1, items, n * sizeof(int32_t))
        return first

    cdef int branch_sparsely(self, Py_ssize_t index, int n_levels, const int32_t* own, int n) except -1 nogil:
        """Give a leaf or a sparse test a branch for each of n levels. Each keeps the child that it had."""
        cdef Node old = self.nodes[index]
        cdef Py_ssize_t b, was, first = self.add_leaves(n + 1, old.label)
        for b in range(n + 1 if old.n_children else 0):
            was = branch_of(&old, self.subsets, own[b]) if b < n else old.n_children - 1
            self.nodes[first + b] = self.nodes[old.first_child + was]
        old.first_child, old.n_children, old.subset = first, n + 1, self.add_entry(-n_levels, own, n)
        self.nodes[index] = old
        return 0

    cdef int record(self, Py_ssize_t node, Tally tally, Leaf leaf) except -1 nogil:
        """Give a node the weights, class and error of a closed tally."""
        cdef Node* target = &self.nodes[node]
        cdef Py_ssize_t k, first = self.n_class_weights
        self.n_class_weights += tally.n_present
        if self.n_class_weights > INT32_MAX:
            raise MemoryError
        reserve(self, &self.class_weights, self.n_class_weights * sizeof(ClassWeight))
        for k in range(tally.n_present):
            self.class_weights[first + k] = tally.present[k]
        target.first_class, target.n_classes = first, tally.n_present
        target.weight, target.error = leaf.weight, leaf.error
        target.label = first_reaching(tally.present, tally.n_present, tally.params.costs, label_cutoff(leaf))
        # Classifying compares shares, not weights.
        target.prediction = first_reaching(
            tally.present, tally.n_present, tally.params.costs, leaf.heaviest - TIE * leaf.weight
        )
        return 0

    cdef void collapse(self) noexcept nogil:
        """From the leaves up, drop each test that saves no error. A test comes with its error as a leaf."""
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
        """The arrays of the nodes that the root still reaches, level by level."""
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
        nodes, class_weights = np.empty(n_nodes, NODE), np.empty(n_class_weights, CLASS_WEIGHT)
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
                node.first_class, node.first_child = next_class, next_child if node.n_children else 0
                node.threshold = node.threshold if node.n_children else NAN
                next_class += node.n_classes
                next_child += node.n_children
        return nodes, class_weights, subsets


def compact(FlatTree tree not None, bint collapse=False):
    """The arrays of the nodes that the root reaches, and where each of those was."""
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
