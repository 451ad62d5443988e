"""The fast paths that need vector instructions or a population count.

`_lanes` has the vector primitives. setup.py compiles `_tiny` and `_screen` once per instruction set, and
the splitter reaches them through the classes in `_interfaces`. The other modules are inlined into those.
"""
