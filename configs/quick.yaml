# A small version of the paper's study: six domains, with and without noise, and ensembles of 50 trees.

domain: [sonar, glass, vehicle, iris, sick, audiology]
method: [c45, randomization, bagging, boosting]
noise: [0, 20%]
ensemble_size: 50
pruning: pruned
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}
seed: 0
