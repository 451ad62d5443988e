"""The parts of data/build.py."""
