"""From stored predictions to error rates, tests, kappa and claims. Nothing here writes or trains."""
