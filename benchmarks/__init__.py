"""Benchmarks. Run each with `python -m benchmarks.NAME`, and add `--help` for its options.

peers      One tree and its ensembles, beside other tree learners and beside another build.
robust     The accuracy, time and suspects of `robust`, beside forests and gradient boosting.
ablation   What each part of `robust` is worth.
rules      Rule sets beside C5.0's.
paths      What each fast path of the core is worth.
threads    What more threads gain.
reading    Reading large files, beside pandas.
features   Each feature, command and estimator call as a user meets it.
overhead   What each method costs beyond its trees.
memory     Peak memory on large and awkward input.

`inputs` has their tables, `timing` their clock, and `learners` the contenders of `peers`. `robust_tables`
and `contenders` serve `robust` and `ablation`.
"""
