# Memory that can grow without the GIL, and the check for Ctrl-C. Whatever owns such memory is a `Workspace`.

cdef enum:
    MAX_BUFFERS = 16  # that one workspace can own; `Float32Screen` has as many
    WORK_BETWEEN_CHECKS = 1 << 22  # a unit of work is about one case of one attribute


cdef class Workspace:
    cdef void** buffers[MAX_BUFFERS]  # the addresses of the fields that `reserve` has filled
    cdef int n_buffers
    cdef Py_ssize_t work  # done since the last check

    # The slow half of `reserve`: enlarge the buffer, and free it with this workspace.
    cdef int own(self, void* buffer, size_t size) except -1 nogil
    # Take the GIL, and raise if the user pressed Ctrl-C or this thread's work was called off.
    cdef int check_for_stop(self) except -1 nogil


# Where a contiguous array's data lies, or NULL for None. The caller must keep the array alive.
cdef void* address(array) except? NULL
# Move `buffer[0]`, which is NULL or came from here, to an aligned block of more than `size` bytes. The
# contents are kept, and the new bytes are zero. The caller must `release` it.
cdef int enlarge(void** buffer, size_t size) except -1 nogil
# Free a block that came from `enlarge`. NULL is ignored.
cdef void release(void* block) noexcept nogil


cdef inline size_t capacity(const void* block) noexcept nogil:
    """The bytes in a block that came from `enlarge`, which stores them just before it; 0 for NULL."""
    return (<const size_t*> block - 1)[0] if block else 0


cdef inline int reserve(Workspace owner, void* buffer, size_t size) except -1 nogil:
    """Make a pointer field of `owner` hold `size` bytes. `buffer` is the address of that field.

    The contents are kept and new bytes are zero, but the block may move, so older pointers into it are void.
    """
    if size >= capacity((<void**> buffer)[0]):
        owner.own(buffer, size)
    return 0


cdef inline int tick(Workspace owner, Py_ssize_t work) except -1 nogil:
    """Count `work` as done, and after every few milliseconds' worth raise if the user wants to stop."""
    owner.work += work
    if owner.work > WORK_BETWEEN_CHECKS:
        owner.check_for_stop()
    return 0
