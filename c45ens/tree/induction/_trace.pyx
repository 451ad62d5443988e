"""Reading the splitter and the tree, for a trace. Good only while the grower or pruner calls its trace_callback."""

from libc.math cimport NAN

from c45ens.tree.core._common cimport EPSILON, Node, branch_of
from c45ens.tree.core._kernel_table cimport NO_TEST
from c45ens.tree.core._tree cimport TreeBuffer
from c45ens.tree.split._cuts cimport NumericScorer, AttributeScan
from c45ens.tree.split._node cimport SplitScore
from c45ens.tree.split._splitter cimport Splitter
from c45ens.tree.split._thresholds cimport Thresholds


def read_ratings(Splitter splitter not None, Thresholds thresholds not None):
    """The mean gain, and the fields of a `SplitScore` (see trace.py) for each attribute that may be tested."""
    cdef int a, j
    criteria = [splitter.criteria[a] for a in range(splitter.data.n_attributes)]  # `mean_gain` overwrites them
    many_valued = {splitter.many_valued[j] for j in range(splitter.n_many_valued)}
    mean, scores = splitter.mean_gain(), []
    for a in range(splitter.data.n_attributes):
        if splitter.data.allowed[a]:
            is_nominal = splitter.data.columns[a].n_levels > 0
            test = best_levels(splitter, a) if is_nominal else best_cut(splitter.cuts, thresholds, a)
            usable = splitter.gains[a] > NO_TEST
            scores.append((a, *test, usable, usable and a not in many_valued, criteria[a] > -EPSILON))
    return mean, scores


cdef tuple best_levels(Splitter splitter, int a):
    cdef SplitScore unused
    cdef int level, n_levels = splitter.data.columns[a].n_levels
    if splitter.gains[a] <= NO_TEST:
        return NAN, None, NAN, NAN, NAN
    groups = None
    if splitter.params.subsets and n_levels > 2:
        splitter.subsets.search(&splitter.cuts.batch.stats, a, &unused)
        groups = [[] for _ in range(splitter.subsets.n_branches)]
        for level in range(n_levels):
            groups[splitter.subsets.branches[level]].append(level)
    return NAN, groups, splitter.gains[a], 0.0, splitter.split_infos[a]


cdef tuple best_cut(NumericScorer cuts, Thresholds thresholds, int a):
    """Rated again, since the splitter keeps neither the penalty nor a cut that does not repay it."""
    cuts.score(&a, 1, 0)
    cuts.pick(&a, 1)
    cdef AttributeScan scan = cuts.scans[a]
    if scan.n < 2 or cuts.batch.info[scan.best] <= NO_TEST:
        return NAN, None, NAN, NAN, NAN
    cdef double lower = cuts.value_of(a, cuts.batch.codes[scan.best])
    cdef double upper = cuts.value_of(a, cuts.batch.codes[scan.best + 1])
    gain, split_info = cuts.batch.info[scan.best], cuts.batch.weight[scan.best]
    return thresholds.between(a, lower, upper), None, gain, scan.penalty, split_info


def read_node(TreeBuffer tree not None, Py_ssize_t index):
    """Its attribute, label and weight."""
    return tree.nodes[index].attribute, tree.nodes[index].label, tree.nodes[index].weight


def read_branch(TreeBuffer tree not None, Py_ssize_t parent, Py_ssize_t child, n_levels):
    """The fields of a `Branch` (see trace.py). `n_levels` is per attribute."""
    cdef const Node* test = &tree.nodes[parent]
    cdef int level, branch = child - test.first_child, n = n_levels[test.attribute]
    levels = [level for level in range(n) if branch_of(test, tree.subsets, level) == branch]
    return test.attribute, test.threshold, branch, levels
