cdef enum:
    MAX_BUFFERS = 16
    WORK_BETWEEN_CHECKS = 1 << 22


cdef class Workspace:
    cdef void** buffers[MAX_BUFFERS]
    cdef int n_buffers
    cdef Py_ssize_t work

    cdef int own(self, void* buffer, size_t size) except -1 nogil
    cdef int check_for_stop(self) except -1 nogil


cdef void* address(array) except? NULL
cdef int enlarge(void** buffer, size_t size) except -1 nogil
cdef void release(void* block) noexcept nogil


cdef inline size_t capacity(const void* block) noexcept nogil:
    return (<const size_t*> block - 1)[0] if block else 0


cdef inline int reserve(Workspace owner, void* buffer, size_t size) except -1 nogil:
    """Make the pointer at `buffer`, a field of `owner`, hold `size` bytes. It keeps its contents."""
    if size >= capacity((<void**> buffer)[0]):
        owner.own(buffer, size)
    return 0


cdef inline int tick(Workspace owner, Py_ssize_t work) except -1 nogil:
    """Count work done, and every few milliseconds' cost_weighted see whether to stop."""
    owner.work += work
    if owner.work > WORK_BETWEEN_CHECKS:
        owner.check_for_stop()
    return 0
