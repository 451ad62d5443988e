# The next steps that Dietterich (2000) proposes and does not run, beside the methods that they refine.

# Every one of the paper's domains that has at most 1,000 rows.
domain: [sonar, glass, soybean, autos, annealing, heart-v, heart-c, breast-y, voting, vehicle, lymph, breast-w,
         credit-g, primary, heart-s, iris, hepatitis, credit-a, horse-colic, heart-h, labor, audiology]

method:
  - c45
  - bagging
  - randomization
  - {name: randomization, label: gain-proportional, draw: gain}
  - {name: randomization, label: accuracy-weighted, combiner: accuracy}
  - {name: limited-discrepancy, label: discrepancy-2, discrepancies: 2}
  - {name: limited-discrepancy, label: discrepancy-cv}
  - boosting
  - boosting-sampling

noise: [0, 20%]
ensemble_size: 50
pruning: pruned
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}   # the paper's tree
seed: 0
