# Screening for the pool: from the approximate scores of all cuts to the few tests that may be the drawn one.
# `Float32Screen.draw` calls the three functions in the order in which they stand.

from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport EPSILON
from c45ens.tree.core._workspace cimport Workspace, reserve
from c45ens.tree.fast._approximate cimport ErrorBounds, list_contenders, lower_ratios
from c45ens.tree.fast._order_statistics cimport ROUNDING, kth_largest
from c45ens.tree.simd._lanes cimport (
    SPARE, WIDTH, Floats, counting, from_bits, greater, load_floats, permute, store_floats, to_bits,
)
from c45ens.tree.split._lists cimport Entry
from c45ens.tree.split._node cimport AttributeScores

cdef enum:
    N_LEADERS = 64  # see `initial_cutoff`


cdef struct ApproximateScan:  # a numeric attribute at the current node
    const Ranked* column
    const Entry* entries  # NULL if it is counted
    const double* totals  # per class, the known weight
    double known, known_info, split_info_base  # as in `CutSides`
    double penalty
    Py_ssize_t offset  # of its values in `ends`, `gains` and `split_infos`
    Py_ssize_t node_number  # of the node at which it was last found usable
    int attribute
    int n_known  # entries
    int first, end  # the cuts that leave M on both sides
    int32_t best_end  # the item of `ends` for its own cut
    float top  # the highest approximate gain
    bint is_exact  # the score that it has published


cdef struct PoolCandidate:  # a test that the pool may draw
    int attribute, cut  # the cut is -1 if the attribute has just the one test
    bint is_exact
    bint is_wanted  # its exact score is needed
    double gain, split_info


cdef struct ScreenedNode:  # a node's scores, as `Float32Screen` holds them
    const ApproximateScan* scans
    int n_attributes
    const int* usable
    int n_usable
    Py_ssize_t node_number
    const float* gains
    const float* split_infos
    AttributeScores scores


cdef inline float initial_cutoff(const ScreenedNode* node, int rank, ErrorBounds bounds) noexcept nogil:
    """A gain ratio that the test of rank `rank` surely reaches, or 0.

    The cuts are spread over N_LEADERS groups, and each group's best lower bound is its leader. The leaders
    are different cuts, so at least `rank` cuts reach the leader of that rank.
    """
    cdef float[4 * (N_LEADERS + SPARE)] leaders
    cdef const ApproximateScan* scan
    cdef Floats ratios
    cdef int i, j, group = 0
    if rank > N_LEADERS:
        return 0
    for i in range(N_LEADERS):
        leaders[i] = 0
    for j in range(node.n_usable):
        scan = &node.scans[node.usable[j]]
        bounds.penalty = scan.penalty
        i = scan.offset + scan.first
        if scan.top - bounds.penalty < bounds.surely:
            continue
        while i < scan.offset + scan.end:
            ratios = lower_ratios(node.gains + i, node.split_infos + i, bounds)
            # Attributes often peak in the same lane, so each is rotated, lest their peaks share a group.
            ratios = from_bits(permute(to_bits(ratios), counting(3 * j)))
            store_floats(leaders + group, greater(load_floats(leaders + group), ratios))
            group = (group + WIDTH) & (N_LEADERS - 1)
            i += WIDTH
    return max(kth_largest(leaders, N_LEADERS, rank, leaders + N_LEADERS + SPARE) - ROUNDING, 0)


cdef inline int collect_candidates(
    const ScreenedNode* node, ErrorBounds bounds, float cutoff, Workspace owner, PoolCandidate** candidates,
    int32_t* selected,
) except -1 nogil:
    """List the tests that may be eligible and reach `cutoff`, in the order of offering, and return how many.

    `candidates` is the address of a buffer of `owner`. `selected` is scratch, with room for one attribute's
    cuts.
    """
    cdef const ApproximateScan* scan
    cdef const float* gains
    cdef const float* split_infos
    cdef double gain, split_info
    cdef int a, j, cut, n_cuts, n = 0
    reserve(owner, candidates, node.n_attributes * sizeof(PoolCandidate))
    for a in range(node.n_attributes):
        scan = &node.scans[a]
        if scan.node_number != node.node_number:  # it was not screened, so its one test has an exact score
            gain = node.scores.gains[a]
            split_info = node.scores.split_infos[a]
            candidates[0][n] = PoolCandidate(a, -1, True, False, gain, split_info)
            # It is kept if it is usable, may be eligible, and may reach the cutoff.
            n += (gain >= bounds.maybe) & (gain > -EPSILON) & (gain + bounds.error >= cutoff * split_info)
        elif scan.top - scan.penalty >= bounds.maybe:
            gains = node.gains + scan.offset
            split_infos = node.split_infos + scan.offset
            bounds.penalty = scan.penalty
            n_cuts = list_contenders(gains, split_infos, scan.first, scan.end, bounds, cutoff, selected)
            reserve(owner, candidates, (n + n_cuts + node.n_attributes) * sizeof(PoolCandidate))
            for j in range(n_cuts):
                cut = selected[j]
                gain = gains[cut] - scan.penalty
                candidates[0][n + j] = PoolCandidate(a, cut, False, False, gain, split_infos[cut])
            n += n_cuts
    return n


cdef inline int keep_near(
    PoolCandidate* candidates, int n, double error, float* bounds, int* rank
) noexcept nogil:
    """Keep the candidates that may have this rank, make it a rank among those, and return how many they are.

    The ratio of that rank lies between the lower and the upper bounds of the same rank. `bounds` is scratch,
    with room for 5 * (n + SPARE).
    """
    cdef float* lows = bounds
    cdef float* highs = lows + n + SPARE
    cdef int j, n_near = 0, n_higher = 0
    cdef double e
    for j in range(n):
        e = error * (not candidates[j].is_exact)  # 0 if it is exact
        lows[j] = (candidates[j].gain - e) / (candidates[j].split_info + e) - ROUNDING
        highs[j] = (candidates[j].gain + e) / (candidates[j].split_info - e) + ROUNDING
    cdef float low = kth_largest(lows, n, rank[0], highs + n + SPARE)
    cdef float high = kth_largest(highs, n, rank[0], highs + n + SPARE)
    for j in range(n):
        # if its interval meets [low, high]: keep it; elif it lies above: n_higher += 1
        candidates[n_near] = candidates[j]
        candidates[n_near].is_wanted = True
        n_near += (highs[j] >= low) & (lows[j] <= high)
        n_higher += lows[j] > high
    rank[0] -= n_higher
    return n_near
