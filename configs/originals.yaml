# UCI's own sick, hypo and phoneme in place of the stand-ins. Run `c45ens data fetch` first.

domain:
  - phoneme-uci
  - {name: sick-uci, noise: [0, 20%]}
  - {name: hypo-uci, noise: [0, 20%]}
# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - c45
  - {name: randomization, combiner: own}
  - {name: bagging, combiner: own}
  - boosting
pruning: best-on-test
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}
evaluation: {test: paper}
seed: 0
