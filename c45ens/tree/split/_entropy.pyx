"""Fills the tables that _entropy.pxd declares."""

cdef int count
for count in range(TABULATED):
    XLOGX[count] = xlogx(count)
    LOG2[count] = xlogx(count) / max(count, 1)
