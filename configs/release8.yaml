# The paper's noise study with Release 8's choice of numeric cuts, in place of the classic one.

domain: [splice, segment, satimage, vehicle, sick, waveform, krkp, audiology, hypo]
noise: [0, 20%]
# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - c45
  - {name: randomization, combiner: own}
  - {name: bagging, combiner: own}
  - boosting
pruning: best-on-test
tree: {variant: release8, confidence: 0.10, min_gap: 0.00001}
evaluation: {test: paper}
seed: 0
