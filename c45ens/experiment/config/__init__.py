"""From a config to a checked plan.

document.py turns YAML or a dict into plain values that know their lines, and fields.py reads single values.
domain_entries.py and method_entries.py resolve the two lists. plan.py leads all that, and ends in
`make_plan`, which applies checks.py and notices.py. one_table.py reaches `make_plan` without a config.
"""
