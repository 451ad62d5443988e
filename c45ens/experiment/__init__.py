"""Experiments: methods crossed with domains and noise rates, scored on shared folds, and stored.

A config becomes a `Plan`: a `Design` with its data. The design spans cells, each of which is one fold of one
method on one domain at one noise rate. The runner computes those that the result folder lacks, and then
summarises them all. Start at running/runner.py.

Each line imports only from those below it:

    running/                 The runner, the executors and the cluster.
    config/ and folder/      A config becomes a plan. Results on disk.
    spelling.py              How a config writes values, options and a whole design.
    design.py                The resolved experiment, and the keys of its cells.
    competitors/             Our learners and rivals, behind one interface.
    external/                Users' code: finding, fingerprinting, feeding and fitting it.
    splits.py, boundary.py   Label noise, and the training and test cases of a cell.
    cell.py, hashing.py      What a cell finds, and its file. Digests and seeds.

Reading stored results must stay quick, so it may not load `c45ens.ensembles` or scikit-learn. That is why
some modules here import inside their functions.
"""
