# Screening for the pool: from all rough ratings to the few tests that may be the drawn one.

from libc.stdint cimport int32_t

from c45ens.datasets._ranks cimport Ranked
from c45ens.tree.core._common cimport EPSILON
from c45ens.tree.core._workspace cimport Workspace, reserve
from c45ens.tree.fast._approximate cimport Doubt, least_ratios, list_rivals
from c45ens.tree.fast._order_statistics cimport kth_largest
from c45ens.tree.simd._lanes cimport (
    SPARE, WIDTH, Floats, counting, from_bits, greater, load_floats, permute, store_floats, to_bits,
)
from c45ens.tree.split._fast_paths cimport Ratings
from c45ens.tree.split._lists cimport Entry

cdef extern from *:
    const double ROUNDING "1e-6"  # allowed for in a ratio of floats

cdef enum:
    N_LEADERS = 64  # see `first_bar`


cdef struct RoughProfile:  # a numeric attribute at the node in hand
    const Ranked* column
    const Entry* entries  # NULL if it is counted
    const double* totals  # per class, the known weight
    double known, known_info, whole_info, penalty
    Py_ssize_t offset  # of its values in `ends`, `gains` and `split_infos`
    Py_ssize_t visit  # at which it was found usable
    int attribute, n_known
    int first, end  # the cuts that leave M on both sides
    int32_t best_end  # the item of `ends` for its own cut
    float top  # the highest rough gain
    bint is_exact  # its rating


cdef struct Offer:  # a test that the pool may draw
    int attribute, cut  # the cut is -1 if the attribute has just the one test
    bint is_exact, is_wanted  # exactly
    double gain, split_info


cdef struct Screened:  # a node's ratings, as `Intervals` holds them
    const RoughProfile* profiles
    int n_attributes
    const int* usable
    int n_usable
    Py_ssize_t visit
    const float* gains
    const float* split_infos
    Ratings ratings


cdef inline float first_bar(const Screened* node, int room, Doubt doubt) noexcept nogil:
    """A score that the drawn test reaches: the cuts are dealt into groups, and each has a leader."""
    cdef float[4 * (N_LEADERS + SPARE)] leaders
    cdef const RoughProfile* profile
    cdef Floats ratios
    cdef int i, j, group = 0
    if room > N_LEADERS:
        return 0
    for i in range(N_LEADERS):
        leaders[i] = 0
    for j in range(node.n_usable):
        profile = &node.profiles[node.usable[j]]
        doubt.penalty, i = profile.penalty, profile.offset + profile.first
        while i < (profile.offset + profile.end if profile.top - doubt.penalty >= doubt.surely else 0):
            ratios = least_ratios(node.gains + i, node.split_infos + i, doubt)
            ratios = from_bits(permute(to_bits(ratios), counting(3 * j)))  # peaks lie in like places
            store_floats(leaders + group, greater(load_floats(leaders + group), ratios))
            group = (group + WIDTH) & (N_LEADERS - 1)
            i += WIDTH
    return max(kth_largest(leaders, N_LEADERS, room, leaders + N_LEADERS + SPARE) - ROUNDING, 0)


cdef inline int collect(
    const Screened* node, Doubt doubt, float bar, Workspace owner, Offer** offers, int32_t* listed
) except -1 nogil:
    """Fill `offers` with the tests that may reach the bar, in the pool's order. Returns how many."""
    cdef const RoughProfile* profile
    cdef const float* gains
    cdef const float* split_infos
    cdef double gain, split_info
    cdef int a, j, cut, n_cuts, n = 0
    reserve(owner, offers, node.n_attributes * sizeof(Offer))
    for a in range(node.n_attributes):
        profile = &node.profiles[a]
        if profile.visit != node.visit:
            gain, split_info = node.ratings.gains[a], node.ratings.split_infos[a]
            offers[0][n] = Offer(a, -1, True, False, gain, split_info)
            n += (gain >= doubt.maybe) & (gain > -EPSILON) & (gain + doubt.error >= bar * split_info)
        elif profile.top - profile.penalty >= doubt.maybe:
            gains, split_infos = node.gains + profile.offset, node.split_infos + profile.offset
            doubt.penalty = profile.penalty
            n_cuts = list_rivals(gains, split_infos, profile.first, profile.end, doubt, bar, listed)
            reserve(owner, offers, (n + n_cuts + node.n_attributes) * sizeof(Offer))
            for j in range(n_cuts):
                cut = listed[j]
                gain = gains[cut] - profile.penalty
                offers[0][n + j] = Offer(a, cut, False, False, gain, split_infos[cut])
            n += n_cuts
    return n


cdef inline int keep_near(Offer* offers, int n, double error, float* bounds, int* rank) noexcept nogil:
    """Keep the offers whose scores may have a rank, and make it a rank among those. Returns how many.

    `bounds` has room for 5 * (n + SPARE).
    """
    cdef float* lows = bounds
    cdef float* highs = lows + n + SPARE
    cdef int j, n_near = 0, n_higher = 0
    cdef double e
    for j in range(n):
        e = error * (not offers[j].is_exact)
        lows[j] = (offers[j].gain - e) / (offers[j].split_info + e) - ROUNDING
        highs[j] = (offers[j].gain + e) / (offers[j].split_info - e) + ROUNDING
    cdef float low = kth_largest(lows, n, rank[0], highs + n + SPARE)
    cdef float high = kth_largest(highs, n, rank[0], highs + n + SPARE)
    for j in range(n):
        offers[n_near] = offers[j]
        offers[n_near].is_wanted = True
        n_near += (highs[j] >= low) & (lows[j] <= high)
        n_higher += lows[j] > high
    rank[0] -= n_higher
    return n_near
