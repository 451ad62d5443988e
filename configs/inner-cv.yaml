# Pruning chosen within the training data. Beside the paper's run, it shows how much choosing on the
# test data flatters each method.

domain: [splice, segment, satimage, vehicle, sick, waveform, krkp, audiology, hypo]
noise: [0, 20%]
# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - c45
  - {name: randomization, combiner: own}
  - {name: bagging, combiner: own}
  - boosting
pruning: inner-cv
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}
evaluation: {test: paper}
seed: 0
