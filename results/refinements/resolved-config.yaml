domain:
- name: sonar
  label: sonar
  noise: [0.0, 0.2]
- name: glass
  label: glass
  noise: [0.0, 0.2]
- name: soybean
  label: soybean
  noise: [0.0, 0.2]
- name: autos
  label: autos
  noise: [0.0, 0.2]
- name: annealing
  label: annealing
  noise: [0.0, 0.2]
- name: heart-v
  label: heart-v
  noise: [0.0, 0.2]
- name: heart-c
  label: heart-c
  noise: [0.0, 0.2]
- name: breast-y
  label: breast-y
  noise: [0.0, 0.2]
- name: voting
  label: voting
  noise: [0.0, 0.2]
- name: vehicle
  label: vehicle
  noise: [0.0, 0.2]
- name: lymph
  label: lymph
  noise: [0.0, 0.2]
- name: breast-w
  label: breast-w
  noise: [0.0, 0.2]
- name: credit-g
  label: credit-g
  noise: [0.0, 0.2]
- name: primary
  label: primary
  noise: [0.0, 0.2]
- name: heart-s
  label: heart-s
  noise: [0.0, 0.2]
- name: iris
  label: iris
  noise: [0.0, 0.2]
- name: hepatitis
  label: hepatitis
  noise: [0.0, 0.2]
- name: credit-a
  label: credit-a
  noise: [0.0, 0.2]
- name: horse-colic
  label: horse-colic
  noise: [0.0, 0.2]
- name: heart-h
  label: heart-h
  noise: [0.0, 0.2]
- name: labor
  label: labor
  noise: [0.0, 0.2]
- name: audiology
  label: audiology
  noise: [0.0, 0.2]
method:
- name: c45
  label: c45
  options: {}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: bagging
  ensemble_size: 50
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: randomization
  label: randomization
  ensemble_size: 50
  options: {pool: 20, mean_gain_filter: true, draw: uniform, combiner: own, selection: all,
    keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: randomization
  label: gain-proportional
  ensemble_size: 50
  options: {pool: 20, mean_gain_filter: true, draw: gain, combiner: own, selection: all,
    keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: randomization
  label: accuracy-weighted
  ensemble_size: 50
  options: {pool: 20, mean_gain_filter: true, draw: uniform, combiner: accuracy, selection: all,
    keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: limited-discrepancy
  label: discrepancy-2
  ensemble_size: 50
  options: {pool: 20, mean_gain_filter: true, draw: uniform, combiner: own, selection: all,
    keep: 20, diversity: 0.5, patience: 20, discrepancies: 2}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: limited-discrepancy
  label: discrepancy-cv
  ensemble_size: 50
  options: {pool: 20, mean_gain_filter: true, draw: uniform, combiner: own, selection: all,
    keep: 20, diversity: 0.5, patience: 20, discrepancies: null}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: boosting
  label: boosting
  ensemble_size: 50
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: boosting-sampling
  label: boosting-sampling
  ensemble_size: 50
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
pruning: pruned
tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
  criterion: gain_ratio}
evaluation: {folds: 10, repeats: 1, inner_folds: 3}
seed: 0
