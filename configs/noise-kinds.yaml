# The paper's noise study again, scored on clean labels and with three kinds of noise: do the leads of
# bagging and of `robust` survive? `c45ens table ranks --noise-kind flip` shows one kind.

# All nine of the paper's noise domains.
domain: [splice, segment, satimage, vehicle, sick, waveform, krkp, audiology, hypo]
noise: 20%
noise_kind: [uniform, flip, boundary]   # with two classes, as in sick and krkp, flip is uniform

# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - c45
  - {name: randomization, combiner: own}
  - {name: bagging, combiner: own}
  - boosting
  - robust
ensemble_size: 100
pruning: pruned
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}
evaluation: {folds: 5, test_labels: clean, test: corrected-t}
seed: 0
