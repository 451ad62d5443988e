"""What an experiment compares: our own learners, and rivals from outside. interface.py says what both do."""
