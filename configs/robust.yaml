# `robust` beside the paper's ensembles and two of scikit-learn's, with clean and with noisy labels.
# These are the 24 domains that the paper's noise study, and so noise-kinds.yaml, leaves out.

domain: [sonar, letter, glass, soybean, autos, annealing, krk, heart-v, heart-c, breast-y, phoneme, voting,
         lymph, breast-w, credit-g, primary, shuttle, heart-s, iris, hepatitis, credit-a, horse-colic, heart-h,
         labor]
noise: [0, 20%]

# `combiner: own` is the plain vote, as in the paper. The default averages the leaves' distributions.
method:
  - robust
  - {name: bagging, ensemble_size: 200, combiner: own}
  - {name: boosting, ensemble_size: 100}   # at most: it may stop early
  - {name: randomization, ensemble_size: 200, combiner: own}
  - {name: sklearn.ensemble.RandomForestClassifier, label: random-forest}
  - {name: sklearn.ensemble.HistGradientBoostingClassifier, label: gradient-boosting}

pruning: pruned
evaluation: {folds: 10, test: paper}   # phoneme and shuttle use their own test sets
seed: 0
