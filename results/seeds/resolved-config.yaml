domain:
- name: sonar
  label: sonar
  noise: [0.0]
  noise_kind: uniform
- name: splice
  label: splice
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: glass
  label: glass
  noise: [0.0]
  noise_kind: uniform
- name: soybean
  label: soybean
  noise: [0.0]
  noise_kind: uniform
- name: autos
  label: autos
  noise: [0.0]
  noise_kind: uniform
- name: annealing
  label: annealing
  noise: [0.0]
  noise_kind: uniform
- name: heart-v
  label: heart-v
  noise: [0.0]
  noise_kind: uniform
- name: heart-c
  label: heart-c
  noise: [0.0]
  noise_kind: uniform
- name: breast-y
  label: breast-y
  noise: [0.0]
  noise_kind: uniform
- name: phoneme
  label: phoneme
  noise: [0.0]
  noise_kind: uniform
- name: voting
  label: voting
  noise: [0.0]
  noise_kind: uniform
- name: vehicle
  label: vehicle
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: lymph
  label: lymph
  noise: [0.0]
  noise_kind: uniform
- name: breast-w
  label: breast-w
  noise: [0.0]
  noise_kind: uniform
- name: credit-g
  label: credit-g
  noise: [0.0]
  noise_kind: uniform
- name: primary
  label: primary
  noise: [0.0]
  noise_kind: uniform
- name: shuttle
  label: shuttle
  noise: [0.0]
  noise_kind: uniform
- name: heart-s
  label: heart-s
  noise: [0.0]
  noise_kind: uniform
- name: iris
  label: iris
  noise: [0.0]
  noise_kind: uniform
- name: sick
  label: sick
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: hepatitis
  label: hepatitis
  noise: [0.0]
  noise_kind: uniform
- name: credit-a
  label: credit-a
  noise: [0.0]
  noise_kind: uniform
- name: horse-colic
  label: horse-colic
  noise: [0.0]
  noise_kind: uniform
- name: heart-h
  label: heart-h
  noise: [0.0]
  noise_kind: uniform
- name: labor
  label: labor
  noise: [0.0]
  noise_kind: uniform
- name: krkp
  label: krkp
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: audiology
  label: audiology
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: hypo
  label: hypo
  noise: [0.0, 0.2]
  noise_kind: uniform
method:
- name: c45
  label: c45
  options: {}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: randomization
  label: randomization
  ensemble_size: 200
  options: {pool: 20, mean_gain_filter: true, draw: uniform, combiner: own, selection: all,
    keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: bagging
  ensemble_size: 200
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: boosting
  label: boosting
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
pruning: best-on-test
tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
  criterion: gain_ratio}
evaluation: {folds: 10, repeats: 5, inner_folds: 3, test: paper, test_labels: noisy}
seed: 0
