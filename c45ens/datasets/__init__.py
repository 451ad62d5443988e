"""Files, data frames and bundled domains become one encoded `Dataset` with its schema.

Start at `loading`. Each part imports only from those above it:

    parsing/            One text becomes a number, a date or a label.
    schema, weights     What columns, classes and case weights mean.
    equal_rows          Whether equal rows are copies, chance matches or the lines of a frequency table.
    dataset, _ranks     The encoded table with its independent units, and its columns ranked for the trees.
    folds               Dividing those units among folds.
    options             `ReadOptions`: what a user may say about a file.
    raw, arrow_text     `RawTable`, which every reader yields and the encoder takes.
    formats/            A file or frame becomes a `RawTable`.
    encoding/           A `RawTable` becomes a `Dataset`, or rows to classify.
    domains/            The paper's 33 domains, as raw tables.
    loading             The way in, which joins a reader to the encoder.
"""
