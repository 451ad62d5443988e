domain:
- name: splice
  label: splice-uniform
  noise: [0.2]
  noise_kind: uniform
- name: splice
  label: splice-flip
  noise: [0.2]
  noise_kind: flip
- name: splice
  label: splice-boundary
  noise: [0.2]
  noise_kind: boundary
- name: segment
  label: segment-uniform
  noise: [0.2]
  noise_kind: uniform
- name: segment
  label: segment-flip
  noise: [0.2]
  noise_kind: flip
- name: segment
  label: segment-boundary
  noise: [0.2]
  noise_kind: boundary
- name: satimage
  label: satimage-uniform
  noise: [0.2]
  noise_kind: uniform
- name: satimage
  label: satimage-flip
  noise: [0.2]
  noise_kind: flip
- name: satimage
  label: satimage-boundary
  noise: [0.2]
  noise_kind: boundary
- name: vehicle
  label: vehicle-uniform
  noise: [0.2]
  noise_kind: uniform
- name: vehicle
  label: vehicle-flip
  noise: [0.2]
  noise_kind: flip
- name: vehicle
  label: vehicle-boundary
  noise: [0.2]
  noise_kind: boundary
- name: sick
  label: sick-uniform
  noise: [0.2]
  noise_kind: uniform
- name: sick
  label: sick-flip
  noise: [0.2]
  noise_kind: flip
- name: sick
  label: sick-boundary
  noise: [0.2]
  noise_kind: boundary
- name: waveform
  label: waveform-uniform
  noise: [0.2]
  noise_kind: uniform
- name: waveform
  label: waveform-flip
  noise: [0.2]
  noise_kind: flip
- name: waveform
  label: waveform-boundary
  noise: [0.2]
  noise_kind: boundary
- name: krkp
  label: krkp-uniform
  noise: [0.2]
  noise_kind: uniform
- name: krkp
  label: krkp-flip
  noise: [0.2]
  noise_kind: flip
- name: krkp
  label: krkp-boundary
  noise: [0.2]
  noise_kind: boundary
- name: audiology
  label: audiology-uniform
  noise: [0.2]
  noise_kind: uniform
- name: audiology
  label: audiology-flip
  noise: [0.2]
  noise_kind: flip
- name: audiology
  label: audiology-boundary
  noise: [0.2]
  noise_kind: boundary
- name: hypo
  label: hypo-uniform
  noise: [0.2]
  noise_kind: uniform
- name: hypo
  label: hypo-flip
  noise: [0.2]
  noise_kind: flip
- name: hypo
  label: hypo-boundary
  noise: [0.2]
  noise_kind: boundary
method:
- name: c45
  label: c45
  options: {}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: randomization
  label: randomization
  ensemble_size: 100
  options: {pool: 20, mean_gain_filter: true, draw: uniform, combiner: own, selection: all,
    keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: bagging
  label: bagging
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: boosting
  label: boosting
  ensemble_size: 100
  options: {combiner: own, selection: all, keep: 20, diversity: 0.5, patience: 20}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
- name: robust
  label: robust
  ensemble_size: 100
  options: {}
  tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
    criterion: gain_ratio}
pruning: pruned
tree: {variant: classic, confidence: 0.1, min_cases: 2, min_gap: 1.0e-05, subsets: false,
  criterion: gain_ratio}
evaluation: {folds: 5, repeats: 1, inner_folds: 3, test: corrected-t, test_labels: clean}
seed: 0
