# Walking a group of rows down one tree, interleaved: every row takes a step, and then every row the next.
# The rows' steps do not depend on each other, so the CPU overlaps their cache misses. The usual step adds the
# result of a comparison to an index, and so has no jump to mispredict.
#
# A row that is split goes on down the heaviest branch only. That finds its *main leaf*, and the fraction of
# the row that gets there. `_predictor` follows the other fractions where it needs them.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from c45ens.tree.core._common cimport TIE, Node, branch_of
from c45ens.tree.core._intrinsics cimport prefetch
from c45ens.tree.core._tree cimport Arrays, Step

cdef enum:
    GROUP_ROWS = 256  # few enough that their values stay in the fastest cache
    STEPS_PER_CHECK = 3  # that the rows take between two checks for those that have reached a leaf
    CACHE_LINE = 64  # bytes


cdef struct RowCursor:  # a row on its way down
    const char* row  # the address of its first value
    int32_t node  # where it is now
    int32_t position  # in the group


cdef struct Walk:  # a group of rows in one tree
    # The inputs:
    const char** rows  # the address of each row's first value
    Py_ssize_t n_rows  # at most GROUP_ROWS
    Py_ssize_t column_stride  # in bytes
    # Scratch space:
    RowCursor cursors[GROUP_ROWS]
    # The outputs, by position in the group:
    int32_t main_leaf[GROUP_ROWS]
    bint any_split
    double fraction[GROUP_ROWS]  # of the row, at its main leaf. It is set only if `any_split`.


cdef inline void prefetch_range(const void* start, Py_ssize_t size) noexcept nogil:
    """Ask for `size` bytes to be cached. Loading them in order is far quicker than missing them singly."""
    cdef Py_ssize_t line
    for line in range(size // CACHE_LINE):
        prefetch(<const char*> start + CACHE_LINE * line)


cdef inline Step step_of(const Node* nodes, Py_ssize_t index) noexcept nogil:
    """The form of a node that `step_down` reads.

    No value is above a leaf's threshold, so a row stays there. A nominal test's threshold marks the values
    that need `general_step`: those past its last level or, in a subset test or a sparse one, all.
    """
    cdef const Node* node = &nodes[index]
    if node.n_children == 0:
        return Step(threshold=INFINITY, first_child=index, attribute=0)
    if node.threshold == node.threshold:  # not NaN, so the test is numeric
        return Step(threshold=node.threshold, first_child=node.first_child, attribute=node.attribute)
    cdef double threshold = node.n_children - 0.5 if node.subset < 0 else -INFINITY
    return Step(threshold=threshold, first_child=node.first_child, attribute=~node.attribute)


cdef inline int heaviest_branch(const Node* children, int n) noexcept nogil:
    """Which of n children has the most training weight; the first on a tie."""
    cdef int b, heaviest = 0
    for b in range(1, n):
        # if children[b].weight > children[heaviest].weight: heaviest = b
        heaviest += (b - heaviest) * (children[b].weight > children[heaviest].weight)
    return heaviest


cdef inline bint is_split(const Walk* walk, Py_ssize_t position) noexcept nogil:
    """Whether a row of the group, on its way to its main leaf, met a test whose value it lacks."""
    return walk.any_split and walk.fraction[position] < 1


cdef inline int32_t general_step(
    const Arrays* tree, Walk* walk, RowCursor cursor, double value
) noexcept nogil:
    """The next node of a row that has `value` for the test at its node, whatever kind of test that is.

    If the value has no branch, the row takes the heaviest, and its `walk.fraction` shrinks.
    """
    cdef const Node* test = &tree.nodes[cursor.node]
    cdef const Node* children = tree.nodes + test.first_child
    cdef Py_ssize_t i
    if test.n_children == 0:
        return cursor.node
    cdef int branch = branch_of(test, tree.subsets, value)
    if branch < 0:
        branch = heaviest_branch(children, test.n_children)
        if not walk.any_split:
            for i in range(walk.n_rows):
                walk.fraction[i] = 1
        walk.any_split = True
        # The fraction stays below 1 even if this branch has all the weight, since `is_split` relies on that.
        walk.fraction[cursor.position] *= min(children[branch].weight / test.weight, 1 - TIE)
    return test.first_child + branch


cdef inline void step_down(const Arrays* tree, bint numeric_only, Walk* walk, Py_ssize_t n) noexcept nogil:
    """Move the first n cursors one node down. Pass `numeric_only` as a constant, to get a loop for each case.

    For each cursor, this does without a jump between numeric and nominal tests:

        if the test is numeric and the value is known:
            node = first_child + (value > threshold)
        elif the test has a branch per level and the value is one of them:
            node = first_child + value
        else:
            node = general_step(...)
    """
    cdef const Step* steps = tree.steps
    cdef const Step* step
    cdef RowCursor* cursor
    cdef Py_ssize_t i, stride = walk.column_stride
    cdef int32_t nominal, level, above
    cdef double value
    for i in range(n):
        cursor = &walk.cursors[i]
        step = &steps[cursor.node]
        # A nominal attribute is stored complemented. Its sign makes a mask of all ones, which undoes that.
        nominal = 0 if numeric_only else step.attribute >> 31
        value = (<const double*> (cursor.row + (step.attribute ^ nominal) * stride))[0]
        above = value > step.threshold
        # The cast wraps round for a huge value, so it is the value that is checked, and not the level.
        level = 0 if numeric_only else <int32_t> <long long> value
        if value != value or nominal & (above | (value < 0)):
            cursor.node = general_step(tree, walk, cursor[0], value)
        else:
            cursor.node = step.first_child + above + (level & nominal)


cdef inline void descend_one_by_one(const Arrays* tree, Walk* walk) noexcept nogil:
    """Take each row of the group to its main leaf, and set the outputs of `walk`. This is the plain loop."""
    cdef RowCursor cursor
    cdef Py_ssize_t i
    cdef double value
    walk.any_split = False
    for i in range(walk.n_rows):
        cursor = RowCursor(row=walk.rows[i], node=0, position=i)
        while tree.nodes[cursor.node].n_children:
            value = (<const double*> (cursor.row + tree.nodes[cursor.node].attribute * walk.column_stride))[0]
            cursor.node = general_step(tree, walk, cursor, value)
        walk.main_leaf[i] = cursor.node


cdef inline void descend_interleaved(const Arrays* tree, Walk* walk) noexcept nogil:
    """The same as `descend_one_by_one`, with the rows taking turns. `tree.steps` must exist."""
    cdef Py_ssize_t i, n_kept, n_moving = walk.n_rows
    cdef RowCursor cursor
    walk.any_split = False
    for i in range(n_moving):
        walk.cursors[i].row = walk.rows[i]
        walk.cursors[i].node = 0
        walk.cursors[i].position = i
    while n_moving:
        if tree.nodes[0].n_children:  # a step at a leaf reads column 0, which a lone leaf's table may lack
            for _ in range(STEPS_PER_CHECK):
                if tree.numeric_only:
                    step_down(tree, True, walk, n_moving)
                else:
                    step_down(tree, False, walk, n_moving)
        # Note where each row is, and keep only those that are still at a test:
        # if the node is not its own child: cursors[n_kept] = cursors[i]; n_kept += 1
        n_kept = 0
        for i in range(n_moving):
            cursor = walk.cursors[n_kept] = walk.cursors[i]
            walk.main_leaf[cursor.position] = cursor.node
            n_kept += tree.steps[cursor.node].first_child != cursor.node
        n_moving = n_kept
