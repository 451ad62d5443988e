# The rest of the catalogue at its default settings, but for the vote.
# Combiners and selection are tried on bagging.

# Every one of the paper's domains that has at most 1,000 rows.
domain: [sonar, glass, soybean, autos, annealing, heart-v, heart-c, breast-y, voting, vehicle, lymph, breast-w,
         credit-g, primary, heart-s, iris, hepatitis, credit-a, horse-colic, heart-h, labor, audiology]

# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - c45
  - {name: bagging, combiner: own}
  - boosting
  # Sequential
  - windowing
  - arc-x4
  # Diversity
  - {name: subspace, combiner: own}
  - {name: varied-settings, ensemble_size: 60, combiner: own}
  # Combiners
  - {name: bagging, label: performance, combiner: performance}
  - {name: bagging, label: distribution, combiner: distribution}
  - {name: bagging, label: bayesian, combiner: bayesian}
  - {name: bagging, label: likelihood, combiner: likelihood}
  # Size: 20 members chosen from 100, beside the first 20
  - {name: bagging, label: first-20, ensemble_size: 20, combiner: own}
  - {name: bagging, label: kappa-20, selection: kappa, keep: 20, combiner: own}
  - {name: bagging, label: diverse-20, selection: diversity, keep: 20, combiner: own}
  - {name: bagging, label: out-of-bag, selection: out-of-bag, combiner: own}
  # Learners over learners
  - stacking
  - grading
  - arbiter-tree
  - combiner-tree

ensemble_size: 100
pruning: pruned
evaluation: {test: paper}
seed: 0
