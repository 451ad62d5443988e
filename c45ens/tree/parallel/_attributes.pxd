# Threads that share one large node, each taking a chunk of its listed attributes. LightGBM's name for it is
# *feature parallel*. It serves the top of a tree, where there are fewer subtrees than threads.

from c45ens.tree.core._common cimport Case
from c45ens.tree.core._partitioner cimport Partitioner
from c45ens.tree.parallel._subtrees cimport BaseParallelGrower
from c45ens.tree.split._histogram cimport Histogram
from c45ens.tree.split._lists cimport ListLayout, SortedLists
from c45ens.tree.split._node cimport NodeStats, Split
from c45ens.tree.split._splitter cimport Splitter


cdef class AttributeParallel:
    cdef BaseParallelGrower parallel
    cdef Histogram histogram
    cdef SortedLists lists
    cdef Splitter splitter
    cdef list chunks

    # The arguments of the current job, for the chunks to read:
    cdef NodeStats stats
    cdef Partitioner partitioner
    cdef ListLayout layout

    # `SortedLists.begin_ordered`, for all the ordered attributes.
    cdef int begin_ordered(self, const Case* cases, Py_ssize_t n) except -1 nogil
    # `Splitter.choose`, not at random. The listed attributes are scored exactly, with no screening.
    cdef int choose(self, const NodeStats* stats, Split* split) except -1 nogil
    # `SortedLists.partition`, for all the listed attributes.
    cdef int partition(self, Partitioner partitioner, ListLayout layout) except -1 nogil

    # Private:
    # How many chunks to make of that many attributes. Under two, the caller's thread does all the work.
    cdef int count_chunks(self, int n_attributes) noexcept nogil
    # Have the chunks do a job on the attributes from `first` to `end`, and wait for them.
    cdef int share(self, int job, int first, int end) except -1 nogil
