"""Rule sets: a short ordered list with a default class. Start at `learning`.

A few trees, the `teacher`, propose rules and say what each class would gain on each row. `_search` finds the
list of highest gain for its length, on the binned rows of a `panel`. `rule_set` is the fitted classifier.
"""
