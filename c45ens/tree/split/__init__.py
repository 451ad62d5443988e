"""Choosing a node's test, and all that makes it fast. tests/tree/naive.py does the same in plain Python.

The splitter rates every attribute, and takes the best test or draws one from the *pool* of the best few.
The plain path computes gain in three places: `_levels` (a branch per level), `_subsets` (groups of
levels), and `score_cuts` in `_kernels` (numeric cuts, which `_batch` lays out and `_cuts` picks from).

stats       The node in hand: its cases and class weights.
counted    An attribute with few values is read off the histogram. It has a *bin* for each value and one for
           unknown; its *slot* is that run of bins. Smaller nodes count fewer slots, always the first ones.
listed     Any other has a list of the node's cases, sorted by value. An *ordered* attribute has no slot.
sheet      One node's histogram, with a row of bins per class.
largest       A node's largest branch. It may inherit the sheet, less its siblings, and so need no counting.
batch      Numeric attributes laid end to end, for long vectors. An attribute's *scan* is its place there.
code       How the batch names a value: by its rank if counted, else by a list's entry that has it.
screening  SplitScore cuts in single precision, and exactly only where that could decide (`simd/_screen`).
pair       A numeric attribute with two values, and so one cut (`_pairs`).
bitset       A subtree whose whole weights fit one machine word, grown as bit masks (`simd/_tiny`).

Some loops read a few items before they write to the places that those decide, so that the reads overlap.

Each class here is a `Component` (core/_context.pxd). It writes only to its own buffers and those of the parts
that it made, so growers can share a context. A .pxd lists what others may call before the private methods.
"""
