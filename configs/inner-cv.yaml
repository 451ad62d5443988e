# Pruning chosen within the training data. Beside the paper's run, it shows how much choosing on the
# test data flatters each method.

domain: [splice, segment, satimage, vehicle, sick, waveform, krkp, audiology, hypo]
noise: [0, 20%]
method: [c45, randomization, bagging, boosting]
pruning: inner-cv
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}
seed: 0
