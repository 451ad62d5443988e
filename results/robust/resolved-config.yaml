domain:
- name: sonar
  label: sonar
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: letter
  label: letter
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: glass
  label: glass
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: soybean
  label: soybean
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: autos
  label: autos
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: annealing
  label: annealing
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: krk
  label: krk
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: heart-v
  label: heart-v
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: heart-c
  label: heart-c
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: breast-y
  label: breast-y
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: phoneme
  label: phoneme
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: voting
  label: voting
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: lymph
  label: lymph
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: breast-w
  label: breast-w
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: credit-g
  label: credit-g
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: primary
  label: primary
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: shuttle
  label: shuttle
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: heart-s
  label: heart-s
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: iris
  label: iris
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: hepatitis
  label: hepatitis
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: credit-a
  label: credit-a
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: horse-colic
  label: horse-colic
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: heart-h
  label: heart-h
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: labor
  label: labor
  noise: [0.0, 0.2]
  noise_kind: uniform
method:
- name: robust
  label: robust
  ensemble_size: 300
  options: {}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: bagging
  ensemble_size: 200
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: boosting
  label: boosting
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: randomization
  label: randomization
  ensemble_size: 200
  options: {pool: 20, mean_gain_filter: true, draw: uniform, combiner: own, selection: all,
    keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: sklearn.ensemble.RandomForestClassifier
  label: random-forest
  input: numbers
  params: {}
- name: sklearn.ensemble.HistGradientBoostingClassifier
  label: gradient-boosting
  input: numbers
  params: {}
pruning: pruned
tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
  criterion: gain_ratio}
evaluation: {folds: 10, repeats: 1, inner_folds: 3, test: paper, test_labels: noisy}
seed: 0
