"""The ways in which threads share one tree. induction/parallel_grower.py runs the threads."""
