domain:
- name: voting
  label: voting
  noise: [0.0]
- name: breast-w
  label: breast-w
  noise: [0.0]
- name: credit-g
  label: credit-g
  noise: [0.0]
- name: sick
  label: sick
  noise: [0.0]
- name: credit-a
  label: credit-a
  noise: [0.0]
- name: krkp
  label: krkp
  noise: [0.0]
method:
- name: c45
  label: all-labels
  options: {}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: random-sampling
  label: random
  options: {loss_ratio: 1.0, positive: null, budget: 250, batch: 10, stages: 25}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: uncertainty-sampling
  label: uncertainty
  options: {loss_ratio: 1.0, positive: null, budget: 250, batch: 10, stages: 25}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: heterogeneous-sampling
  label: heterogeneous
  options: {loss_ratio: 1.0, positive: null, budget: 250, batch: 10, stages: 25}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: heterogeneous-sampling
  label: heterogeneous-lr-3
  options: {loss_ratio: 3.0, positive: null, budget: 250, batch: 10, stages: 25}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
- name: heterogeneous-sampling
  label: heterogeneous-lr-0.33
  options: {loss_ratio: 0.33, positive: null, budget: 250, batch: 10, stages: 25}
  tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
    criterion: gain_ratio}
pruning: pruned
tree: {variant: release8, confidence: 0.25, min_cases: 2, min_gap: 0.0, subsets: false,
  criterion: gain_ratio}
evaluation: {folds: 10, repeats: 5, inner_folds: 3}
seed: 0
