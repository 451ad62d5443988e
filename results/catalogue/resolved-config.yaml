domain:
- name: sonar
  label: sonar
  noise: [0.0]
- name: glass
  label: glass
  noise: [0.0]
- name: soybean
  label: soybean
  noise: [0.0]
- name: autos
  label: autos
  noise: [0.0]
- name: annealing
  label: annealing
  noise: [0.0]
- name: heart-v
  label: heart-v
  noise: [0.0]
- name: heart-c
  label: heart-c
  noise: [0.0]
- name: breast-y
  label: breast-y
  noise: [0.0]
- name: voting
  label: voting
  noise: [0.0]
- name: vehicle
  label: vehicle
  noise: [0.0]
- name: lymph
  label: lymph
  noise: [0.0]
- name: breast-w
  label: breast-w
  noise: [0.0]
- name: credit-g
  label: credit-g
  noise: [0.0]
- name: primary
  label: primary
  noise: [0.0]
- name: heart-s
  label: heart-s
  noise: [0.0]
- name: iris
  label: iris
  noise: [0.0]
- name: hepatitis
  label: hepatitis
  noise: [0.0]
- name: credit-a
  label: credit-a
  noise: [0.0]
- name: horse-colic
  label: horse-colic
  noise: [0.0]
- name: heart-h
  label: heart-h
  noise: [0.0]
- name: labor
  label: labor
  noise: [0.0]
- name: audiology
  label: audiology
  noise: [0.0]
method:
- name: c45
  label: c45
  options: {}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: bagging
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: boosting
  label: boosting
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: windowing
  label: windowing
  options: {trials: 10, window: null, increment: null}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: arc-x4
  label: arc-x4
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20,
    resample: true}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: subspace
  label: subspace
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20,
    share: 0.5}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: varied-settings
  label: varied-settings
  ensemble_size: 60
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: performance
  ensemble_size: 100
  options: {combiner: performance, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: distribution
  ensemble_size: 100
  options: {combiner: distribution, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: bayesian
  ensemble_size: 100
  options: {combiner: bayesian, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: likelihood
  ensemble_size: 100
  options: {combiner: likelihood, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: first-20
  ensemble_size: 20
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: kappa-20
  ensemble_size: 100
  options: {combiner: own, selection: kappa, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: diverse-20
  ensemble_size: 100
  options: {combiner: own, selection: diversity, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: out-of-bag
  ensemble_size: 100
  options: {combiner: own, selection: out-of-bag, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: stacking
  label: stacking
  options:
    bases: [c45, naive-bayes, boosting]
    base_size: 10
    inner_folds: 10
    meta: linear
    inputs: distributions
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: grading
  label: grading
  options:
    bases: [c45, naive-bayes, boosting]
    base_size: 10
    inner_folds: 10
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: arbiter-tree
  label: arbiter-tree
  options: {parts: 4, rule: 1}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: combiner-tree
  label: combiner-tree
  options: {parts: 4, with_attributes: false}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
pruning: pruned
tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
  criterion: gain_ratio}
evaluation: {folds: 10, repeats: 1, inner_folds: 3}
seed: 0
