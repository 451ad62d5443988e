# Active learning: the training fold is the pool, and its hidden labels play the teacher.
# `c45ens plot labels` draws error against labels used.

# Every one of the paper's domains that has two classes, as a loss ratio needs, and at least 400 rows.
domain: [voting, breast-w, credit-g, sick, credit-a, krkp]

method:
  - {name: c45, label: all-labels}
  - {name: random-sampling, label: random, budget: 250}
  - {name: uncertainty-sampling, label: uncertainty, budget: 250}
  - {name: heterogeneous-sampling, label: heterogeneous, budget: 250}
  # A loss ratio either way, since the rarer class is the first in some domains and the second in others.
  - {name: heterogeneous-sampling, label: heterogeneous-lr-3, budget: 250, loss_ratio: 3}
  - {name: heterogeneous-sampling, label: heterogeneous-lr-0.33, budget: 250, loss_ratio: 0.33}

evaluation: {folds: 10, repeats: 5, test: paper}
pruning: pruned
seed: 0
