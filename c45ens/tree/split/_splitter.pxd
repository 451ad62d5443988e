# Choosing a node's test, as _criterion.pxd states.

from libc.stdint cimport uint64_t

from c45ens.tree.core._context cimport Component, Context
from c45ens.tree.split._fast_paths cimport BaseBinaryAttributes, BaseScreen
from c45ens.tree.split._node cimport AttributeScores, Candidate, NodeStats, Split
from c45ens.tree.split._nominal cimport NominalScorer
from c45ens.tree.split._numeric cimport NumericScorer
from c45ens.tree.split._pool cimport Pool
from c45ens.tree.split._subsets cimport SubsetSearch


cdef class Splitter(Component):
    cdef NumericScorer numeric
    cdef NominalScorer nominal
    cdef SubsetSearch subsets
    cdef Pool pool
    cdef BaseBinaryAttributes binary
    cdef BaseScreen screen
    cdef int* nominal_attributes  # those that may be tested
    cdef int* many_valued  # those of them that are left out of the mean gain
    cdef int n_nominal, n_many_valued

    # These have an item per attribute of the data, and describe the node of the last choice.
    cdef AttributeScores scores
    cdef double* criteria  # not written if the screen drew the test
    cdef double* gains_in_mean  # scratch for `mean_gain`

    cdef int start(self, Context context) except -1
    # Write the node's test in `split`, or return False if it has none. With `at_random` it is drawn from the
    # pool, by `seed`. The histogram and the lists that this splitter was made with must be at that node.
    cdef int choose(self, const NodeStats* stats, bint at_random, uint64_t seed, Split* split) except -1 nogil
    # As `choose`, not at random, where the caller has already put in `scores` the exact scores of the
    # attributes from `numeric.attributes[end]` on.
    cdef int choose_with_scores(self, const NodeStats* stats, int end, Split* split) except -1 nogil
    # The mean of `scores.gains` over the usable attributes that are not many-valued, or NO_MEAN.
    cdef double mean_gain(self) noexcept nogil
    # Whether an attribute with that many levels gets a subset test.
    cdef bint is_grouped(self, int n_levels) noexcept nogil

    # Private:
    # Fill `many_valued`, once `nominal_attributes` is filled.
    cdef void find_many_valued(self) noexcept nogil
    # Score the nominal attributes and the first `end` numeric ones, and write the winner in `test`.
    cdef int find_test(self, const NodeStats* stats, int end, bint at_random, Candidate* test) except -1 nogil
    # Write the nominal attributes' scores.
    cdef int score_nominal(self, const NodeStats* stats) except -1 nogil
    # The gain that an eligible test must reach, by the present scores.
    cdef double min_gain(self, bint at_random) noexcept nogil
    # The same for a pool whose mean gain is that of all the usable splits of the attributes from `first` to
    # `end`. The plain search must have scored them.
    cdef double min_gain_of_splits(self, int first, int end) except? -1 nogil
    # The test with the highest of `criteria`, or `no_candidate()`.
    cdef Candidate best(self) noexcept nogil
    # The test of one of the attributes that tie with `best`, by `point` in [0, 1).
    cdef Candidate draw_tied(self, Candidate best, double point) noexcept nogil
    # Offer the open pool each nominal attribute's test, and every cut of each numeric one. `scored_binary`
    # says that `binary` scored its attributes, so that `numeric` knows nothing of them.
    cdef int fill_pool(self, double min_gain, bint scored_binary) except -1 nogil
    # Turn the winning candidate into a `Split`. Return False if there is none.
    cdef int describe(self, const NodeStats* stats, Candidate test, Split* split) except -1 nogil
