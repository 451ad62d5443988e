# The paper's noise study with Release 8's choice of numeric cuts, in place of the classic one.

domain: [splice, segment, satimage, vehicle, sick, waveform, krkp, audiology, hypo]
noise: [0, 20%]
method: [c45, randomization, bagging, boosting]
pruning: best-on-test
tree: {variant: release8, confidence: 0.10, min_gap: 0.00001}
seed: 0
