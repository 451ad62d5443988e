# The paper's study five times over, each with fresh noise, folds and members. The first repeat is the
# paper's run. Left out for their cost: letter, krk, waveform, satimage and segment.

domain:
  - sonar
  - {name: splice, noise: &rates [0, 20%]}
  - glass
  - soybean
  - autos
  - annealing
  - heart-v
  - heart-c
  - breast-y
  - phoneme
  - voting
  - {name: vehicle, noise: *rates}
  - lymph
  - breast-w
  - credit-g
  - primary
  - shuttle
  - heart-s
  - iris
  - {name: sick, noise: *rates}
  - hepatitis
  - credit-a
  - horse-colic
  - heart-h
  - labor
  - {name: krkp, noise: *rates}
  - {name: audiology, noise: *rates}
  - {name: hypo, noise: *rates}
# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - c45
  - {name: randomization, combiner: own}
  - {name: bagging, combiner: own}
  - boosting
evaluation: {folds: 10, repeats: 5, test: paper}
pruning: best-on-test
tree: {variant: classic, confidence: 0.10, min_gap: 0.00001}
seed: 0
