domain:
- name: labor
  label: labor
  noise: [0.0]
  noise_kind: uniform
- name: iris
  label: iris
  noise: [0.0]
  noise_kind: uniform
- name: hepatitis
  label: hepatitis
  noise: [0.0]
  noise_kind: uniform
- name: sonar
  label: sonar
  noise: [0.0]
  noise_kind: uniform
- name: glass
  label: glass
  noise: [0.0]
  noise_kind: uniform
- name: audiology
  label: audiology
  noise: [0.0]
  noise_kind: uniform
- name: heart-c
  label: heart-c
  noise: [0.0]
  noise_kind: uniform
- name: voting
  label: voting
  noise: [0.0]
  noise_kind: uniform
- name: credit-a
  label: credit-a
  noise: [0.0]
  noise_kind: uniform
- name: breast-w
  label: breast-w
  noise: [0.0]
  noise_kind: uniform
- name: vehicle
  label: vehicle
  noise: [0.0]
  noise_kind: uniform
- name: credit-g
  label: credit-g
  noise: [0.0]
  noise_kind: uniform
- name: segment
  label: segment
  noise: [0.0]
  noise_kind: uniform
- name: splice
  label: splice
  noise: [0.0]
  noise_kind: uniform
- name: krkp
  label: krkp
  noise: [0.0]
  noise_kind: uniform
- name: satimage
  label: satimage
  noise: [0.0]
  noise_kind: uniform
- name: letter-split
  label: letter-split
  noise: [0.0]
  noise_kind: uniform
method:
- name: c45
  label: c45
  options: {}
  tree: {variant: classic, confidence: 0.25, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: boosting-sampling
  label: boosting-sampling
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.25, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: bagging
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.25, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: c45
  label: c45-release8
  options: {}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
pruning: pruned
tree: {variant: classic, confidence: 0.25, min_cases: 2, min_gap: 1.0e-05, subsets: false,
  criterion: gain_ratio}
evaluation: {folds: 10, repeats: 10, inner_folds: 3, test: corrected-t, test_labels: noisy}
seed: 0
