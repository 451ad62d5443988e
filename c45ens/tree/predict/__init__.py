"""Classifying many rows with many trees, as bit masks. The sums are those of the walk, to the bit.

block     The rows that go down a tree together. A *mask* has a bit for each.
cut       `value > threshold`. Each distinct one has a mask, made once per block for all the trees.
fork      A two-way choice. A test of n branches is n - 1 of them, so one lies between any two neighbouring
          leaves. It turns the masks of the rows that end past its first leaf's left edge and past its last
          leaf's right edge into the mask of those that end past itself. Such masks wait in *slots*.
plane     A mask of one bit of each row's leaf number. In Gray's code, neighbouring leaves differ in one bit,
          so a fork flips one plane. Transposed, the planes are numbers, which index what the leaves add.
toggle    Takes a level into or out of a mask, for tests whose branches are not runs of levels.
visit     A node as `_fractions` meets it. A tree's visits are in the walk's order.

`_layout` writes that program, and `_scorer` runs it. Rows that meet an unknown value go on to `_fractions`.
"""
