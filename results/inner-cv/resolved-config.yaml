domain:
- name: splice
  label: splice
  noise: [0.0, 0.2]
- name: segment
  label: segment
  noise: [0.0, 0.2]
- name: satimage
  label: satimage
  noise: [0.0, 0.2]
- name: vehicle
  label: vehicle
  noise: [0.0, 0.2]
- name: sick
  label: sick
  noise: [0.0, 0.2]
- name: waveform
  label: waveform
  noise: [0.0, 0.2]
- name: krkp
  label: krkp
  noise: [0.0, 0.2]
- name: audiology
  label: audiology
  noise: [0.0, 0.2]
- name: hypo
  label: hypo
  noise: [0.0, 0.2]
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
pruning: inner-cv
tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
  criterion: gain_ratio}
evaluation: {folds: 10, repeats: 1, inner_folds: 3}
seed: 0
