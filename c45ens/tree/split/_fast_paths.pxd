# The interface between the splitter and the optional paths of fast/ that can score numeric attributes for it.
#
# The splitter knows them only by these base classes. Each may decline a node, and each must lead to the very
# test that the plain search would choose. Both read the histogram and the lists, and write only their own
# buffers and the `scores` that they are given.

from c45ens.tree.core._context cimport Component
from c45ens.tree.split._node cimport AttributeScores, Candidate, NodeStats
from c45ens.tree.split._pool cimport Pool


cdef class BaseBinaryAttributes(Component):
    # Write the exact scores of n > 0 attributes that are `is_binary`, which come in the order of their slots.
    # Return False, having written nothing, if the path is off or does not suit the node.
    cdef int score_all(
        self, const NodeStats* stats, const int* attributes, int n, AttributeScores scores
    ) except -1 nogil


cdef class BaseScreen(Component):
    # Find the best cut of each of n > 0 numeric attributes, which are a run of `NumericScorer.attributes`.
    # The cuts are exact, but the gains and split information may be approximate. Return False, having written
    # nothing, if the path is off or does not suit the node.
    #
    # The other methods may follow only a True, and change the same `scores`. Those must by then hold the
    # scores of all other attributes too. `draw` needs `for_pool`.
    cdef int score_all(
        self, const NodeStats* stats, const int* attributes, int n, bint for_pool, AttributeScores scores
    ) except -1 nogil
    # Make exact the scores that could decide which test is best, given a `min_gain` from the approximate
    # mean. Return True if that took them all, in which case the mean must be computed again.
    cdef int certify(self, double min_gain) except -1 nogil
    # Make every attribute's score exact.
    cdef int make_all_exact(self) except -1 nogil
    # Write in `test` what the open `pool` would draw if it were offered every test. If `min_gain` is not
    # exact and that matters, leave the pool alone and return False.
    cdef int draw(self, Pool pool, double min_gain, bint is_exact, Candidate* test) except -1 nogil
