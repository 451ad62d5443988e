"""Buffers that grow without the GIL, and stopping on Ctrl-C."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from c45ens.common.threads import checkpoint

cdef extern from *:
    const bint SANITIZE "C45ENS_SANITIZE"  # set by setup.py

cdef enum:
    ALIGNMENT = 64  # a cache line, and the widest vector
    MAX_EXACT = 1 << 15  # under the sanitizer, a buffer up to this size has no slack to hide an overflow


cdef void* address(array) except? NULL:
    # A typed memoryview would do, but making several takes a good share of a small tree's time.
    cdef Py_buffer view
    if array is None:
        return NULL
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef void* data = view.buf
    PyBuffer_Release(&view)
    return data


cdef int enlarge(void** buffer, size_t size) except -1 nogil:
    cdef size_t old_size = capacity(buffer[0])
    cdef bint exact = SANITIZE and size <= MAX_EXACT
    size = size + 1 if exact else max(size + 1, 2 * old_size)
    cdef char* raw = <char*> calloc(size + 2 * ALIGNMENT, 1)
    if not raw:
        raise MemoryError
    cdef char* block = raw + 2 * ALIGNMENT - (0 if exact else <size_t> raw % ALIGNMENT)
    # The two words before the block are for `capacity` and `release`.
    (<size_t*> block - 1)[0] = size
    (<void**> block - 2)[0] = raw
    if old_size:
        memcpy(block, buffer[0], old_size)
    release(buffer[0])
    buffer[0] = block
    return 0


cdef void release(void* block) noexcept nogil:
    if block:
        free((<void**> block - 2)[0])


cdef class Workspace:
    """Owns the buffers given to `reserve`, and keeps them from one tree to the next."""

    def __dealloc__(self):
        cdef int i
        for i in range(self.n_buffers):
            release(self.buffers[i][0])

    cdef int own(self, void* buffer, size_t size) except -1 nogil:
        cdef bint is_new = (<void**> buffer)[0] == NULL
        if is_new and self.n_buffers == MAX_BUFFERS:
            raise SystemError("too many buffers in one workspace")
        enlarge(<void**> buffer, size)
        if is_new:
            self.buffers[self.n_buffers] = <void**> buffer
            self.n_buffers += 1
        return 0

    cdef int check_for_stop(self) except -1 nogil:
        self.work = 0
        with gil:
            PyErr_CheckSignals()
            checkpoint()
        return 0
