from c45ens.tree.core._common cimport Case
from c45ens.tree.core._partitioner cimport Partitioner
from c45ens.tree.parallel._subtrees cimport BaseParallelGrower
from c45ens.tree.split._lists cimport SortedLists
from c45ens.tree.split._node cimport NodeStats, Split
from c45ens.tree.split._splitter cimport Splitter


cdef class AttributeParallel:  # each method does what its namesake in `SortedLists` or `Splitter` does
    cdef BaseParallelGrower parallel
    cdef SortedLists lists
    cdef Splitter splitter
    cdef list chunks
    # The arguments of the job in hand:
    cdef NodeStats stats
    cdef Partitioner partitioner
    cdef const Py_ssize_t* targets
    cdef Py_ssize_t end

    cdef int begin_ordered(self, const Case* cases, Py_ssize_t n) except -1 nogil
    cdef int choose(self, const NodeStats* stats, Split* split) except -1 nogil
    cdef int partition(
        self, Py_ssize_t start, Py_ssize_t n, Partitioner partitioner, const Py_ssize_t* targets, Py_ssize_t end
    ) except -1 nogil
    # Private:
    cdef int count(self, int n_attributes) noexcept nogil
    cdef int share(self, int job, int first, int end) except -1 nogil
