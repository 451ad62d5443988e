"""Randomization: the best few splits at a node, and a draw from them."""

cimport cython

from c45ens.tree.core._common cimport TIE
from c45ens.tree.core._random cimport uniform
from c45ens.tree.core._workspace cimport reserve
from c45ens.tree.split._criterion cimport INELIGIBLE
from c45ens.tree.split._node cimport no_candidate


@cython.final
cdef class Pool(Component):
    cdef int open(self, uint64_t seed) except -1 nogil:
        cdef int size = self.params.pool_size
        self.seed = seed
        self.n = 0
        self.cutoff = INELIGIBLE
        self.n_wanted = size if self.params.draw_by_gain else 1 + <int> (uniform(seed, 0) * size)
        return reserve(self, &self.best, size * sizeof(Candidate))

    cdef void fix_rank(self, int rank) noexcept nogil:
        self.n_wanted = rank

    cdef void offer(self, Candidate candidate) noexcept nogil:
        cdef int i = min(self.n, self.n_wanted - 1)  # an insertion sort, which drops the last if it is full
        self.n = i + 1
        while i and candidate.criterion > self.best[i - 1].criterion + TIE:
            self.best[i] = self.best[i - 1]
            i -= 1
        self.best[i] = candidate
        if self.n == self.n_wanted:
            self.cutoff = self.best[self.n - 1].criterion + TIE

    cdef Candidate draw(self) noexcept nogil:
        cdef double total = 0, point = uniform(self.seed, 1)
        cdef int i
        if self.n == 0:
            return no_candidate()
        if self.params.draw_by_gain:
            for i in range(self.n):
                total += self.best[i].gain
        elif self.n == self.n_wanted:
            return self.best[self.n - 1]
        if total <= TIE:  # no gain to draw by, or the rank drawn lies past the end
            return self.best[<int> (point * self.n)]
        point *= total
        for i in range(self.n - 1):
            point -= self.best[i].gain
            if point < 0:
                return self.best[i]
        return self.best[self.n - 1]
