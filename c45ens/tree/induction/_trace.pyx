"""Reading the splitter and the draft, for a trace. Good only while the grower or pruner calls its witness."""

from libc.math cimport NAN

from c45ens.tree.core._common cimport EPSILON, Node, branch_of
from c45ens.tree.core._kernel_table cimport NOT_A_CUT
from c45ens.tree.core._tree cimport Draft
from c45ens.tree.split._cuts cimport Cuts, Profile
from c45ens.tree.split._node cimport Rating
from c45ens.tree.split._splitter cimport Splitter
from c45ens.tree.split._thresholds cimport Thresholds


def read_ratings(Splitter splitter not None, Thresholds thresholds not None):
    """The mean gain, and the fields of a `Rating` (see trace.py) for each attribute that may be tested."""
    cdef int a, j
    scores = [splitter.scores[a] for a in range(splitter.table.n_attributes)]  # `mean_gain` overwrites them
    many_valued = {splitter.many_valued[j] for j in range(splitter.n_many_valued)}
    mean, ratings = splitter.mean_gain(), []
    for a in range(splitter.table.n_attributes):
        if splitter.table.allowed[a]:
            is_nominal = splitter.table.columns[a].n_levels > 0
            test = best_levels(splitter, a) if is_nominal else best_cut(splitter.cuts, thresholds, a)
            usable = splitter.gains[a] > NOT_A_CUT
            ratings.append((a, *test, usable, usable and a not in many_valued, scores[a] > -EPSILON))
    return mean, ratings


cdef tuple best_levels(Splitter splitter, int a):
    cdef Rating unused
    cdef int level, n_levels = splitter.table.columns[a].n_levels
    if splitter.gains[a] <= NOT_A_CUT:
        return NAN, None, NAN, NAN, NAN
    groups = None
    if splitter.rules.subsets and n_levels > 2:
        splitter.subsets.search(&splitter.cuts.batch.site, a, &unused)
        groups = [[] for _ in range(splitter.subsets.n_branches)]
        for level in range(n_levels):
            groups[splitter.subsets.branches[level]].append(level)
    return NAN, groups, splitter.gains[a], 0.0, splitter.split_infos[a]


cdef tuple best_cut(Cuts cuts, Thresholds thresholds, int a):
    """Rated again, since the splitter keeps neither the penalty nor a cut that does not repay it."""
    cuts.rate(&a, 1, 0)
    cuts.pick(&a, 1)
    cdef Profile profile = cuts.profiles[a]
    if profile.n < 2 or cuts.batch.info[profile.best] <= NOT_A_CUT:
        return NAN, None, NAN, NAN, NAN
    cdef double lower = cuts.value_of(a, cuts.batch.codes[profile.best])
    cdef double upper = cuts.value_of(a, cuts.batch.codes[profile.best + 1])
    gain, split_info = cuts.batch.info[profile.best], cuts.batch.weight[profile.best]
    return thresholds.between(a, lower, upper), None, gain, profile.penalty, split_info


def read_node(Draft draft not None, Py_ssize_t index):
    """Its attribute, label and weight."""
    return draft.nodes[index].attribute, draft.nodes[index].label, draft.nodes[index].weight


def read_branch(Draft draft not None, Py_ssize_t parent, Py_ssize_t child, n_levels):
    """The fields of a `Branch` (see trace.py). `n_levels` is per attribute."""
    cdef const Node* test = &draft.nodes[parent]
    cdef int level, branch = child - test.first_child, n = n_levels[test.attribute]
    levels = [level for level in range(n) if branch_of(test, draft.subsets, level) == branch]
    return test.attribute, test.threshold, branch, levels
