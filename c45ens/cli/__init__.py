"""The command line. A command parses its flags, calls the packages below, and prints what they return.

`main.py` finds the command, each of which is a module of `commands/`. The other modules are what they share.
"""
