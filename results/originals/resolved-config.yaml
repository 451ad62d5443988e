domain:
- name: phoneme-uci
  label: phoneme-uci
  noise: [0.0]
  noise_kind: uniform
- name: sick-uci
  label: sick-uci
  noise: [0.0, 0.2]
  noise_kind: uniform
- name: hypo-uci
  label: hypo-uci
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
evaluation: {folds: 10, repeats: 1, inner_folds: 3, test: paper, test_labels: noisy}
seed: 0
