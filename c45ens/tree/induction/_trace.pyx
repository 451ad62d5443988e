"""What the grower and the pruner tell a trace callback, as plain Python values.

inspection/trace/recording.py gives those values their names. A trace needs the fast paths off, since they
skip or round the figures that cannot change the tree.
"""

from libc.math cimport NAN

from c45ens.tree.core._cases cimport Builder
from c45ens.tree.core._common cimport Node, branch_of
from c45ens.tree.split._criterion cimport INELIGIBLE, NO_TEST
from c45ens.tree.split._node cimport SplitScore
from c45ens.tree.split._numeric cimport BestCut
from c45ens.tree.split._splitter cimport Splitter
from c45ens.tree.split._thresholds cimport Thresholds


def describe_choice(Splitter splitter not None, Thresholds thresholds not None):
    """Of the splitter's last choice: the mean gain, and a `TracedScore` for each attribute, as a tuple."""
    cdef int a, j
    many_valued = {splitter.many_valued[j] for j in range(splitter.n_many_valued)}
    scores = []
    for a in range(splitter.data.n_attributes):
        if not splitter.data.allowed[a]:
            continue
        if splitter.data.columns[a].n_levels:
            test = describe_nominal(splitter, a)
        else:
            test = describe_numeric(splitter, thresholds, a)
        usable = splitter.scores.gains[a] > NO_TEST
        in_mean = usable and a not in many_valued
        eligible = splitter.criteria[a] > INELIGIBLE
        scores.append((a, *test, usable, in_mean, eligible))
    return splitter.mean_gain(), scores


cdef tuple describe_nominal(Splitter splitter, int a):
    """The threshold, groups, gain, penalty and split information of an attribute's test."""
    cdef SplitScore unused
    cdef int level, n_levels = splitter.data.columns[a].n_levels
    if splitter.scores.gains[a] <= NO_TEST:
        return NAN, None, NAN, NAN, NAN
    groups = None
    if splitter.is_grouped(n_levels):
        splitter.subsets.search(&splitter.nominal.stats, a, &unused)
        groups = [[] for _ in range(splitter.subsets.n_branches)]
        for level in range(n_levels):
            groups[splitter.subsets.branches[level]].append(level)
    return NAN, groups, splitter.scores.gains[a], 0.0, splitter.scores.split_infos[a]


cdef tuple describe_numeric(Splitter splitter, Thresholds thresholds, int a):
    """The same for its best cut, even if that does not repay the penalty."""
    cdef BestCut cut
    splitter.numeric.describe_best_cut(a, &cut)
    if not cut.exists:
        return NAN, None, NAN, NAN, NAN
    return thresholds.between(a, cut.lower, cut.upper), None, cut.gain, cut.penalty, cut.split_info


def describe_decision(Builder pruner not None, path, Py_ssize_t largest):
    """The first fields of a `Decision` on the last node of `path`, whose largest child is `largest` or -1."""
    cdef Py_ssize_t i, index = path[len(path) - 1]
    cdef const Node* node = &pruner.tree.nodes[index]
    branches = [describe_branch(pruner, path[i], path[i + 1]) for i in range(len(path) - 1)]
    raised = None
    if largest >= 0 and pruner.tree.nodes[largest].n_children:
        raised = describe_branch(pruner, index, largest)
    return branches, node.attribute, node.label, node.weight, raised


cdef tuple describe_branch(Builder pruner, Py_ssize_t parent, Py_ssize_t child):
    """The fields of a `TakenBranch`."""
    cdef const Node* test = &pruner.tree.nodes[parent]
    cdef int level, branch = child - test.first_child, n_levels = pruner.data.columns[test.attribute].n_levels
    levels = [level for level in range(n_levels) if branch_of(test, pruner.tree.subsets, level) == branch]
    return test.attribute, test.threshold, branch, levels
