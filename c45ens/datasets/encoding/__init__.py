"""Raw columns become a `Dataset`, or rows to classify, for every caller.

Training settles what each column is and records that in an `Attribute`. Later rows are read by that record.
Each module imports only from those above it:

    context    The table in hand and its notices; which values count as unknown.
    numeric    Values become numbers or dates.
    levels     Values become the levels of a nominal attribute.
    unused     The columns that no tree should test.
    columns    One column: `infer_column` in training, and `encode_column` ever after.
    roles      The columns that are not attributes: the target, the weights, and the group or order.
    rows       A whole table of rows to classify.
    training   A whole table of training rows. Start here.
    decoding   The way back, to pandas.
"""
