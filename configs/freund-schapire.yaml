# Freund and Schapire (1996), Table 2: C4.5 alone, boosted and bagged, on the 17 of their 27 domains that
# ship with c45ens as they used them.

domain: [labor, iris, hepatitis, sonar, glass, audiology, heart-c, voting, credit-a, breast-w, vehicle,
         credit-g, segment, splice, krkp, satimage, letter-split]

method:
  - c45
  - {name: boosting-sampling, ensemble_size: 100}
  - {name: bagging, ensemble_size: 100, combiner: own}   # the plain vote
  # They do not name their release of C4.5. This control shows which of our two variants it resembles.
  - {name: c45, label: c45-release8, tree: {variant: release8}}

# C4.5's own defaults.
pruning: pruned
tree: {variant: classic, confidence: 0.25, min_gap: 0.00001}

# Their ten 10-fold cross-validations. On satimage and letter-split they made 20 runs, and this makes ten.
evaluation: {folds: 10, repeats: 10, test: corrected-t}
seed: 0
