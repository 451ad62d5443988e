"""Files, data frames and bundled domains become one encoded `Dataset` with its schema.

Start at `loading`. Each part imports only from those above it:

    parsing/            One text becomes a number, a date or a label.
    schema, weights     What columns, classes and case weights mean.
    options             `ReadOptions`: what a user may say about a file.
    dataset, _ranks     The encoded table, and its columns binned or sorted for the trees.
    raw, arrow_text     `RawTable`, which every reader yields and the encoder takes.
    formats/            A file or frame becomes a `RawTable`.
    encoding/           A `RawTable` becomes a `Dataset`, or rows to classify.
    domains/            The paper's 33 domains, as raw tables.
    loading             The way in, which joins a reader to the encoder.
"""
