"""Randomization: the best few splits at a node, and a draw from them."""

cimport cython

from c45ens.tree.core._common cimport EPSILON, TIE
from c45ens.tree.core._random cimport uniform
from c45ens.tree.core._workspace cimport reserve


@cython.final
cdef class Pool(Workspace):
    cdef int open(self, uint64_t seed) except -1 nogil:
        """A uniform draw is made first: to find the k-th best split, only k need be kept."""
        self.seed, self.n, self.bar = seed, 0, -EPSILON
        self.room = self.size if self.by_gain else 1 + <int> (uniform(seed, 0) * self.size)
        return reserve(self, &self.best, self.size * sizeof(Candidate))

    cdef void offer(self, Split split, double score) noexcept nogil:
        """Take in a split whose score exceeds `bar`. On a tie, the one offered first ranks higher."""
        cdef int i = min(self.n, self.room - 1)
        self.n = i + 1
        while i and score > self.best[i - 1].score + TIE:
            self.best[i] = self.best[i - 1]
            i -= 1
        self.best[i].score, self.best[i].split = score, split
        if self.n == self.room:
            self.bar = self.best[self.n - 1].score + TIE

    cdef Split draw(self) noexcept nogil:
        cdef double total = 0, point = uniform(self.seed, 1)
        cdef int i
        if self.n == 0:
            return Split(-1, 0, 0, 0)
        if self.by_gain:
            for i in range(self.n):
                total += self.best[i].split.gain
        elif self.n == self.room:
            return self.best[self.n - 1].split
        if total <= TIE:  # also where the first draw fell past the end, which leaves the draw uniform
            return self.best[<int> (point * self.n)].split
        point *= total
        for i in range(self.n - 1):
            point -= self.best[i].split.gain
            if point < 0:
                return self.best[i].split
        return self.best[self.n - 1].split
