# The paths of a tree as candidate rules: the binned rows that follow each, and its conditions.
#
# A tree of n nodes has 2n paths. Path k leads to node k. If that is a test, path n + k goes on from it with
# the condition that its value is unknown, since a rule does not split a row as a tree does.

from libc.string cimport memset

from c45ens.ensembles.rules._binned_rule cimport (
    MAX_CONDITIONS, N_BIN_NUMBERS, BinnedColumn, BinnedCondition, BinnedRule, find_condition, summarize,
)
from c45ens.tree.core._common cimport Node, branch_of
from c45ens.tree.core._tree cimport Arrays


cdef struct TreePath:
    int start, end  # its rows, in the `order` that `partition_rows` makes
    int parent  # the node of its last test
    int label
    double gain  # for the search: what it would gain as a rule


cdef inline void partition_rows(
    const Arrays* tree, const BinnedColumn* columns, const int* column_of, int n_rows, int* order,
    TreePath* paths,
) noexcept nogil:
    """Write the rows to `order` so that those of each path are together, and describe the paths.

    `paths` must be all zeros. Those below a test whose attribute has no column stay so, with no rows. A path
    to unknown values gets no label, since the tree has none for it.
    """
    cdef int branch_of_bin[N_BIN_NUMBERS]
    cdef const Node* test
    cdef const BinnedColumn* column
    cdef int node, child, k, b, start, placed, end, row
    for k in range(n_rows):
        order[k] = k
    paths[0].end = n_rows
    for node in range(tree.n_nodes):  # parents come first
        test = &tree.nodes[node]
        placed = paths[node].start  # the rows before this have been given to a child
        end = paths[node].end
        if test.n_children == 0 or column_of[test.attribute] < 0 or placed == end:
            continue
        column = &columns[column_of[test.attribute]]
        for b in range(column.n_bins):
            branch_of_bin[b] = branch_of(test, tree.subsets, column.bin_values[b])
        branch_of_bin[column.n_bins] = branch_of_bin[column.n_bins + 1] = -1

        for b in range(test.n_children):
            start = placed
            child = test.first_child + b
            if tree.nodes[child].weight > 0:
                # Lomuto's partition, without a jump. Swapping a row that stays behind does no harm.
                # if the row takes branch b: swap it with order[placed]; placed += 1
                for k in range(start, end):
                    row = order[k]
                    order[k] = order[placed]
                    order[placed] = row
                    placed += branch_of_bin[column.bins[row]] == b
            paths[child] = TreePath(
                start=start, end=placed, parent=node, label=tree.nodes[child].label, gain=0
            )
        # The rows that are left have an unknown value, a rare level, or the level of an empty leaf.
        paths[tree.n_nodes + node] = TreePath(start=placed, end=end, parent=node, label=0, gain=0)


cdef inline void path_to_rule(
    const Arrays* tree, const BinnedColumn* columns, const int* column_of, const TreePath* paths, int path,
    BinnedRule* rule,
) noexcept nogil:
    """Write the rule for a path that has rows, with its tests merged into one condition for each column.

    It reads from the path's end up to the root, and stops early if it has MAX_CONDITIONS.
    """
    cdef const Node* test
    cdef const BinnedColumn* column
    cdef BinnedCondition* condition
    cdef int j, b, c
    cdef bint to_unknown
    rule.label = paths[path].label
    rule.n_conditions = 0
    while path != 0 and rule.n_conditions < MAX_CONDITIONS:
        to_unknown = path >= tree.n_nodes
        test = &tree.nodes[paths[path].parent]
        j = column_of[test.attribute]
        column = &columns[j]
        c = find_condition(rule, j)
        condition = &rule.conditions[c]
        if c == rule.n_conditions:  # a new condition has every known bin, and each test takes some out
            rule.n_conditions += 1
            condition.column = j
            memset(condition.passes, 0, sizeof(condition.passes))
            memset(condition.passes, 1, column.n_bins)
            condition.passes[column.n_bins] = to_unknown
        for b in range(column.n_bins):
            if to_unknown or test.first_child + branch_of(test, tree.subsets, column.bin_values[b]) != path:
                condition.passes[b] = False
        summarize(condition, column)
        path = paths[path].parent
