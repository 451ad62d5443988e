"""Classifying rows with finished trees. There are two ways, and their sums agree to the bit.

The walk takes each row from node to node (`_predictor`, `_walk`). At a test whose value it lacks, a row is
*split*: as in C4.5, a fraction of it goes down each branch, in proportion to the branch's training weight.
The walk serves single trees and small batches, and is the reference for the other way.

The masks score a block of 1,024 rows at once, for ensembles and large batches. `_mask_plan` turns the trees
into a list of bitwise operations, `_scorer` runs it, and `_fractions` takes the rows that are split.
`forest` chooses between the two ways, and has a switch for each fast path.

How the masks work
------------------
A *mask* is a set of the block's rows, with one bit for each. Take this tree, with its leaves numbered from
the left, and a block of five rows:

    x <= 3: leaf 0                    row   a b c d e
    x > 3:                            x     1 5 7 4 2
        y <= 1: leaf 1                y     9 0 2 8 0
        y > 1: leaf 2

1. Each distinct *cut*, `value > threshold`, gets a mask. All the trees share it.

       x > 3                                0 1 1 1 0
       y > 1                                1 0 1 1 0

2. Let edge[k] be the rows that end at leaf k or further right. So edge[0] is every row, and the edge past
   the last leaf is none. A *fork* is a two-way choice, and a test with n branches is a chain of n - 1 forks.
   A fork over the leaves from i to j - 1, whose right branch starts at leaf k, makes edge[k] from the two
   edges around it: edge[k] = edge[j] | (edge[i] & cut).

       edge[1] = edge[3] | (edge[0] & x > 3)    0 1 1 1 0
       edge[2] = edge[3] | (edge[1] & y > 1)    0 0 1 1 0

3. The rows' leaf numbers are kept in *bit planes*: plane p is the mask of the rows whose number has bit p
   set. In the Gray code, k - 1 and k differ in just one bit, whose position is that of k's lowest one. So
   each edge is XORed into one plane, and in the end the planes hold the Gray code of each row's leaf.

       plane 0 = edge[1]                    0 1 1 1 0
       plane 1 = edge[2]                    0 0 1 1 0

4. The planes are decoded and transposed into one number for each row, which indexes a table of leaf scores.

       leaf                                 0 1 2 2 0

A fork thus costs a few vector instructions for the whole block, with no jump to mispredict. This is bit
slicing. Like QuickScorer (Lucchese and others, 2015), it evaluates tests column by column and finds leaves
by bitwise operations. But a bit there stands for a leaf, and here for a row, so a tree may have thousands of
leaves.
"""
