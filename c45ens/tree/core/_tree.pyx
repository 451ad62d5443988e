"""A tree as flat arrays: finished (`FlatTree`), or being written (`Draft`)."""

import numpy as np

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport NAN
from libc.stdint cimport INT32_MAX
from libc.string cimport memcpy

from c45ens.tree.core._tally cimport first_reaching
from c45ens.tree.core._workspace cimport reserve

from c45ens.tree.records import CLASS_WEIGHT, NODE


cdef void* address(array) except? NULL:
    """Where a contiguous array's data lies, or NULL for None. Cheaper than a typed memoryview."""
    cdef Py_buffer view
    if array is None:
        return NULL
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef void* data = view.buf
    PyBuffer_Release(&view)
    return data


cdef frozen(array, dtype):
    array = np.ascontiguousarray(array, dtype=dtype)
    array.setflags(False)
    return array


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
cdef class Draft(Workspace):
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

    cdef Py_ssize_t add_subset(self, const int32_t* branches, int n_levels) except -1 nogil:
        cdef Py_ssize_t first = self.n_subsets
        self.n_subsets += 1 + n_levels
        if self.n_subsets > INT32_MAX:
            raise MemoryError
        reserve(self, &self.subsets, self.n_subsets * sizeof(int32_t))
        self.subsets[first] = n_levels
        memcpy(self.subsets + first + 1, branches, n_levels * sizeof(int32_t))
        return first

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
        target.label = first_reaching(tally.present, tally.n_present, tally.costs, label_bar(leaf))
        # Classifying compares shares, not weights.
        target.prediction = first_reaching(
            tally.present, tally.n_present, tally.costs, leaf.most - TIE * leaf.weight
        )
        return 0

    cdef tuple finish(self):
        """The arrays of the nodes that the root still reaches, level by level."""
        cdef Py_ssize_t i = 0, k, n_nodes = 1, n_class_weights = 0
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
                i += 1
        nodes, class_weights = np.empty(n_nodes, NODE), np.empty(n_class_weights, CLASS_WEIGHT)
        subsets = np.empty(self.n_subsets, np.int32)
        cdef Node* new_nodes = <Node*> address(nodes)
        cdef ClassWeight* new_weights = <ClassWeight*> address(class_weights)
        cdef Py_ssize_t next_child = 1, next_class = 0
        if self.n_subsets:
            memcpy(address(subsets), self.subsets, self.n_subsets * sizeof(int32_t))
        with nogil:
            for i in range(n_nodes):
                node = &new_nodes[i]
                node[0] = self.nodes[self.kept[i]]
                for k in range(node.n_classes):
                    new_weights[next_class + k] = self.class_weights[node.first_class + k]
                node.first_class, node.first_child = next_class, next_child if node.n_children else 0
                node.threshold = node.threshold if node.n_children else NAN
                next_class += node.n_classes
                next_child += node.n_children
        return nodes, class_weights, subsets


def compact(FlatTree tree not None):
    """The arrays of the nodes that the root reaches, and where each of those was."""
    cdef Draft draft = Draft()
    draft.load(tree)
    arrays = draft.finish()
    return arrays, np.array(<int32_t[:len(arrays[0])]> draft.kept)
