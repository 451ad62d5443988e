"""The optional paths. Each gives the very tree of the plain search in split/, only sooner.

`FastPaths` in growing.py has a switch for each, the tests compare each with the plain path, and
`python -m benchmarks.paths` measures what each is worth. All take C4.5's formulas from split/_criterion.pxd.

_binary        scores the numeric attributes that have two values, all at once.
_screen        scores numeric cuts in float32, and exactly only where that could decide. Its parts are
               `_prefix_sums`, `_approximate`, `_block_bounds`, `_pool_screen` and `_order_statistics`.
_bitset        finds the tests of a light subtree with each set of cases as one machine word.
_unsplittable  finds the branches that can have no test, before fractions of cases are made for them.

`_screen` and `_bitset` are compiled once per instruction set, so their callers know them by base classes.
"""
