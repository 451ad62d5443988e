# Walking many rows down a tree together. Their steps do not depend on each other, so the processor overlaps
# them, and the usual step has no jump to mispredict.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport TIE, Node, branch_of
from c45ens.tree.core._intrinsics cimport prefetch
from c45ens.tree.core._tree cimport Arrays, Step

cdef enum:
    WALK_ROWS = 256  # their cells fit in the fastest cache
    STRIDE = 3  # levels between looks for the rows that have arrived


cdef struct Walker:
    const char* row
    int32_t node
    int32_t place  # in the walk


cdef struct Walk:
    const char** rows
    Py_ssize_t n
    Py_ssize_t stride  # between columns
    Walker walkers[WALK_ROWS]
    int32_t reached[WALK_ROWS]
    bint any_split
    double fraction[WALK_ROWS]  # if any is: the part of each row that reached its leaf


cdef inline void fetch(const void* start, Py_ssize_t size) noexcept nogil:
    """Read ahead in order, which is far quicker than missing the cache at each node."""
    cdef Py_ssize_t line
    for line in range(size // 64):
        prefetch(<const char*> start + 64 * line)


cdef inline Step step_of(const Node* nodes, Py_ssize_t index) noexcept nogil:
    cdef const Node* node = &nodes[index]
    if node.n_children == 0:
        return Step(INFINITY, index, 0)
    if node.threshold == node.threshold:
        return Step(node.threshold, node.first_child, node.attribute)
    return Step(node.n_children - 0.5 if node.subset < 0 else -INFINITY, node.first_child, ~node.attribute)


cdef inline int heaviest_branch(const Node* children, int n) noexcept nogil:
    cdef int b, heaviest = 0
    for b in range(1, n):
        heaviest += (b - heaviest) * (children[b].weight > children[heaviest].weight)
    return heaviest


cdef inline int32_t unusual_step(
    const Arrays* tree, Walk* walk, Walker walker, double value
) noexcept nogil:
    """The child for a subset test or an unknown value. That goes down the heaviest branch, in part."""
    cdef const Node* test = &tree.nodes[walker.node]
    cdef const Node* children = tree.nodes + test.first_child
    cdef Py_ssize_t i
    if test.n_children == 0:
        return walker.node
    cdef int branch = branch_of(test, tree.subsets, value)
    if branch < 0:
        branch = heaviest_branch(children, test.n_children)
        if not walk.any_split:
            for i in range(walk.n):
                walk.fraction[i] = 1
        walk.any_split = True
        walk.fraction[walker.place] *= min(children[branch].weight / test.weight, 1 - TIE)
    return test.first_child + branch


cdef inline void step_down(const Arrays* tree, bint numeric_only, Walk* walk, Py_ssize_t n) noexcept nogil:
    cdef const Step* steps = tree.steps
    cdef const Step* step
    cdef Walker* walker
    cdef Py_ssize_t i, stride = walk.stride
    cdef int32_t nominal, level, above
    cdef double value
    for i in range(n):
        walker = &walk.walkers[i]
        step = &steps[walker.node]
        nominal = 0 if numeric_only else step.attribute >> 31
        value = (<const double*> (walker.row + (step.attribute ^ nominal) * stride))[0]
        above, level = value > step.threshold, 0 if numeric_only else <int32_t> <long long> value
        if value != value or nominal & (above | (level < 0)):
            walker.node = unusual_step(tree, walk, walker[0], value)
        else:
            walker.node = step.first_child + above + (level & nominal)


cdef inline void descend(const Arrays* tree, Walk* walk) noexcept nogil:
    """Take each row of the walk to its likeliest leaf."""
    cdef Py_ssize_t i, n_going, n = walk.n
    cdef Walker walker
    walk.any_split = False
    for i in range(n):
        walk.walkers[i].row, walk.walkers[i].node, walk.walkers[i].place = walk.rows[i], 0, i
    while n:
        for _ in range(STRIDE if tree.nodes[0].n_children else 0):
            if tree.numeric_only:
                step_down(tree, True, walk, n)
            else:
                step_down(tree, False, walk, n)
        n_going = 0
        for i in range(n):
            walker = walk.walkers[n_going] = walk.walkers[i]
            walk.reached[walker.place] = walker.node
            n_going += tree.steps[walker.node].first_child != walker.node
        n = n_going
