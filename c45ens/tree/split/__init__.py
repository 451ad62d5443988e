"""Choosing a node's test. tests/tree/naive.py does the same in plain Python.

Read `_criterion.pxd` first: it states how C4.5 chooses, and every path takes its formulas from there. Then
read `_splitter.pyx`, which applies it. The splitter has each attribute *scored*, which gives the gain and
split information of the attribute's best test:

_numeric  numeric attributes. `_batch` sums the class weights up to each cut, and `_kernels` scores the cuts.
_nominal  nominal attributes, with a branch for each level.
_subsets  nominal attributes, with a branch for each group of levels.

It takes the best test, or under randomization draws one from the `_pool` of the best few. `_thresholds` turns
a chosen cut into a threshold. `_fast_paths` declares the optional paths that may score for the splitter.

At each node, an attribute is kept in one of two forms, so that it is sorted at most once on each path:

counted  It has few values for the node's cases, and is read off the node's `_histogram`. It has a *bin* for
         each value and one for unknown, and its *slot* is that run of bins. The nominal attributes' slots
         come first, and then the numeric ones' in order of size. A node counts the first slots, and a smaller
         node fewer of them. No two values ever share a bin.
listed   It has one of the node's `_lists`, which holds the cases sorted by value. An *ordered* attribute has
         too many values for a slot, and is listed from the root on.

A *code* names a value of an attribute at a node: by its bin within the slot if the attribute is counted, and
else by a list's entry that has the value.

Several loops read a few items before they write to the addresses that those items decide. A CPU cannot start
a read until it knows that no earlier write goes to the same address, so this lets the reads overlap.
"""
