# Randomization without the mean-gain filter: the other reading of the paper's "20 best splits".
# The folds are those of the paper's run, which supplies the other methods.

domain: [splice, segment, satimage, vehicle, sick, waveform, krkp, audiology, hypo]
noise: [0, 20%]
# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method: {name: randomization, mean_gain_filter: false, combiner: own}
pruning: best-on-test
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}
evaluation: {test: paper}
seed: 0
