# Screening for the pool: from all rough scores to the few tests that may be the drawn one.

from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport EPSILON
from c45ens.tree.core._workspace cimport Workspace, reserve
from c45ens.tree.fast._approximate cimport ErrorBounds, lower_ratios, list_contenders
from c45ens.tree.fast._order_statistics cimport kth_largest
from c45ens.tree.simd._lanes cimport (
    SPARE, WIDTH, Floats, counting, from_bits, greater, load_floats, permute, store_floats, to_bits,
)
from c45ens.tree.split._fast_paths cimport AttributeScores
from c45ens.tree.split._lists cimport Entry

cdef extern from *:
    const double ROUNDING "1e-6"  # allowed for in a ratio of floats

cdef enum:
    N_LEADERS = 64  # see `initial_cutoff`


cdef struct ApproximateScan:  # a numeric attribute at the node in hand
    const Ranked* column
    const Entry* entries  # NULL if it is counted
    const double* totals  # per class, the known weight
    double known, known_info, split_info_base, penalty
    Py_ssize_t offset  # of its values in `ends`, `gains` and `split_infos`
    Py_ssize_t node_number  # at which it was found usable
    int attribute, n_known
    int first, end  # the cuts that leave M on both sides
    int32_t best_end  # the item of `ends` for its own cut
    float top  # the highest rough gain
    bint is_exact  # its score


cdef struct PoolCandidate:  # a test that the pool may draw
    int attribute, cut  # the cut is -1 if the attribute has just the one test
    bint is_exact, is_wanted  # exactly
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


cdef inline float initial_cutoff(const ScreenedNode* node, int room, ErrorBounds bounds) noexcept nogil:
    """A criterion that the drawn test reaches: the cuts are dealt into groups, and each has a leader."""
    cdef float[4 * (N_LEADERS + SPARE)] leaders
    cdef const ApproximateScan* scan
    cdef Floats ratios
    cdef int i, j, group = 0
    if room > N_LEADERS:
        return 0
    for i in range(N_LEADERS):
        leaders[i] = 0
    for j in range(node.n_usable):
        scan = &node.scans[node.usable[j]]
        bounds.penalty, i = scan.penalty, scan.offset + scan.first
        while i < (scan.offset + scan.end if scan.top - bounds.penalty >= bounds.surely else 0):
            ratios = lower_ratios(node.gains + i, node.split_infos + i, bounds)
            ratios = from_bits(permute(to_bits(ratios), counting(3 * j)))  # peaks lie in like places
            store_floats(leaders + group, greater(load_floats(leaders + group), ratios))
            group = (group + WIDTH) & (N_LEADERS - 1)
            i += WIDTH
    return max(kth_largest(leaders, N_LEADERS, room, leaders + N_LEADERS + SPARE) - ROUNDING, 0)


cdef inline int collect_candidates(
    const ScreenedNode* node, ErrorBounds bounds, float cutoff, Workspace owner, PoolCandidate** candidates, int32_t* listed
) except -1 nogil:
    """Fill `candidates` with the tests that may reach the cutoff, in the pool's order. Returns how many."""
    cdef const ApproximateScan* scan
    cdef const float* gains
    cdef const float* split_infos
    cdef double gain, split_info
    cdef int a, j, cut, n_cuts, n = 0
    reserve(owner, candidates, node.n_attributes * sizeof(PoolCandidate))
    for a in range(node.n_attributes):
        scan = &node.scans[a]
        if scan.node_number != node.node_number:
            gain, split_info = node.scores.gains[a], node.scores.split_infos[a]
            candidates[0][n] = PoolCandidate(a, -1, True, False, gain, split_info)
            n += (gain >= bounds.maybe) & (gain > -EPSILON) & (gain + bounds.error >= cutoff * split_info)
        elif scan.top - scan.penalty >= bounds.maybe:
            gains, split_infos = node.gains + scan.offset, node.split_infos + scan.offset
            bounds.penalty = scan.penalty
            n_cuts = list_contenders(gains, split_infos, scan.first, scan.end, bounds, cutoff, listed)
            reserve(owner, candidates, (n + n_cuts + node.n_attributes) * sizeof(PoolCandidate))
            for j in range(n_cuts):
                cut = listed[j]
                gain = gains[cut] - scan.penalty
                candidates[0][n + j] = PoolCandidate(a, cut, False, False, gain, split_infos[cut])
            n += n_cuts
    return n


cdef inline int keep_near(PoolCandidate* candidates, int n, double error, float* bounds, int* rank) noexcept nogil:
    """Keep the candidates whose criteria may have a rank, and make it a rank among those. Returns how many.

    `bounds` has room for 5 * (n + SPARE).
    """
    cdef float* lows = bounds
    cdef float* highs = lows + n + SPARE
    cdef int j, n_near = 0, n_higher = 0
    cdef double e
    for j in range(n):
        e = error * (not candidates[j].is_exact)
        lows[j] = (candidates[j].gain - e) / (candidates[j].split_info + e) - ROUNDING
        highs[j] = (candidates[j].gain + e) / (candidates[j].split_info - e) + ROUNDING
    cdef float low = kth_largest(lows, n, rank[0], highs + n + SPARE)
    cdef float high = kth_largest(highs, n, rank[0], highs + n + SPARE)
    for j in range(n):
        candidates[n_near] = candidates[j]
        candidates[n_near].is_wanted = True
        n_near += (highs[j] >= low) & (lows[j] <= high)
        n_higher += lows[j] > high
    rank[0] -= n_higher
    return n_near
