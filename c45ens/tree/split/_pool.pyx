"""Randomization: the best few splits at a node, and a draw from them."""

cimport cython

from c45ens.tree.core._common cimport EPSILON, TIE
from c45ens.tree.core._random cimport uniform
from c45ens.tree.core._workspace cimport reserve


@cython.final
cdef class Pool(Component):
    cdef int open(self, uint64_t seed) except -1 nogil:
        """A uniform draw is made first: to find the k-th best split, only k need be kept."""
        cdef int size = self.params.pool
        self.seed, self.n, self.cutoff = seed, 0, -EPSILON
        self.room = size if self.params.draw_by_gain else 1 + <int> (uniform(seed, 0) * size)
        return reserve(self, &self.best, size * sizeof(Candidate))

    cdef void offer(self, Candidate candidate) noexcept nogil:
        """Take in a test whose criterion exceeds `cutoff`. On a tie, the one offered first ranks higher."""
        cdef int i = min(self.n, self.room - 1)
        self.n = i + 1
        while i and candidate.criterion > self.best[i - 1].criterion + TIE:
            self.best[i] = self.best[i - 1]
            i -= 1
        self.best[i] = candidate
        if self.n == self.room:
            self.cutoff = self.best[self.n - 1].criterion + TIE

    cdef Candidate draw(self) noexcept nogil:
        cdef double total = 0, point = uniform(self.seed, 1)
        cdef int i
        if self.n == 0:
            return Candidate(-1, 0, 0, 0, 0)
        if self.params.draw_by_gain:
            for i in range(self.n):
                total += self.best[i].gain
        elif self.n == self.room:
            return self.best[self.n - 1]
        if total <= TIE:  # also where the first draw fell past the end, which leaves the draw uniform
            return self.best[<int> (point * self.n)]
        point *= total
        for i in range(self.n - 1):
            point -= self.best[i].gain
            if point < 0:
                return self.best[i]
        return self.best[self.n - 1]
