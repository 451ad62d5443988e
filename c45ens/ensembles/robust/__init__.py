"""The method `robust`: gradient-boosted C4.5 trees, blended with a randomized forest. Start at `learning`.

1. `training_set` deals the cases into folds, and has `binning` turn every column into at most 256 *bins*.
2. `boosting` grows a *sequence* of trees without each held-out fold, until the loss there stops falling.
   `_booster` has its loops over the rows.
3. `forest` grows deep, randomized trees, each without one of the same folds.
4. `blend` finds, on the held-out cases, what the two parts are worth.
5. `suspects` lists the labels that the result finds surprising.

`classifier` is what is fitted. It keeps its trees as `packed_trees`, over the bins, and `readable_trees`
restates them over the user's columns. `_elementary` has the logarithm and softmax that all CPUs round alike.
docs/robust.md gives the reason for each part, and `benchmarks.ablation` measures it.
"""
