# A small version of the paper's study: six domains, with and without noise, and ensembles of 50 trees.

domain: [sonar, glass, vehicle, iris, sick, audiology]
# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - c45
  - {name: randomization, combiner: own}
  - {name: bagging, combiner: own}
  - boosting
noise: [0, 20%]
ensemble_size: 50
pruning: pruned
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}
evaluation: {test: paper}
seed: 0
