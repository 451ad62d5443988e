# Dietterich (2000) in full: 33 domains, nine of them also with label noise.

domain:
  - sonar
  - letter
  - {name: splice, noise: &rates [0, 5%, 10%, 20%]}
  - {name: segment, noise: *rates}
  - glass
  - soybean
  - autos
  - {name: satimage, noise: *rates}
  - annealing
  - krk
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
  - {name: waveform, noise: *rates}
  - horse-colic
  - heart-h
  - labor
  - {name: krkp, noise: *rates}
  - {name: audiology, noise: *rates}
  - {name: hypo, noise: *rates}

# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - c45
  - {name: randomization, ensemble_size: 200, combiner: own}
  - {name: bagging, ensemble_size: 200, combiner: own}
  - {name: boosting, ensemble_size: 100}   # at most: it may stop early

# As in the paper, the better of pruned and unpruned is chosen on the test data. That flatters every method.
pruning: best-on-test

tree:
  variant: classic
  confidence: 0.10
  min_gap: 0.00001   # the original C4.5 cannot cut between values closer than this

# The paper's t test ignores the overlap of the training sets, and so finds too many differences.
evaluation: {folds: 10, test: paper}   # satimage, phoneme and shuttle use their own test sets
seed: 0
