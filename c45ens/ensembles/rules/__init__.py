"""Rule sets: a short ordered list of rules with a default class, also called a decision list (Rivest, 1987).

A list is learnt by distilling a small ensemble of trees, with local search. Start at `learning`.

1. `soft_targets` grows the trees. From them and the labels, it says what each class would *gain* as the
   answer for each row. A small table also gets synthetic rows.
2. `binned_data` codes each value as a byte, by the cuts that the trees use.
3. `_search` looks for the list with the highest *net gain*: the gains of its answers, less a penalty for its
   length. The trees' paths (`_tree_paths`) seed its rules, and it then changes one condition at a time
   (`_binned_rule`).
4. `rounding` gives the chosen cuts thresholds that are short to write, and `learning` counts each rule's
   cases on the whole table.

`rule_set` is the fitted classifier, and `_matching` applies it to rows.
"""
