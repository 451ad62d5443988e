# The next steps that Dietterich (2000) proposes and does not run, beside the methods that they refine.

# Every one of the paper's domains that has at most 1,000 rows.
domain: [sonar, glass, soybean, autos, annealing, heart-v, heart-c, breast-y, voting, vehicle, lymph, breast-w,
         credit-g, primary, heart-s, iris, hepatitis, credit-a, horse-colic, heart-h, labor, audiology]

# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - c45
  - {name: bagging, combiner: own}
  - {name: randomization, combiner: own}
  - {name: randomization, label: gain-proportional, draw: gain, combiner: own}
  - {name: randomization, label: accuracy-weighted, combiner: accuracy}
  - {name: limited-discrepancy, label: discrepancy-2, discrepancies: 2, combiner: own}
  - {name: limited-discrepancy, label: discrepancy-cv, combiner: own}
  - boosting
  - boosting-sampling

noise: [0, 20%]
ensemble_size: 50
pruning: pruned
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}   # the paper's tree
evaluation: {test: paper}
seed: 0
