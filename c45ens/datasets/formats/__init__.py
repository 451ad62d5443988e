"""Bytes become a `RawTable`. `dispatch` picks the reader, and each format has a module of its own.

    delimited            CSV and TSV, with `quotes` for their irregular quoting.
    excel, sheets        Excel workbooks. Only `sheets` needs openpyxl.
    arff, arff_header    Weka's ARFF.
    c45                  Quinlan's .names, .data and .test files.
    frames, parquet      DataFrames and arrays, and Parquet by way of a DataFrame.

Several readers share `charsets` (bytes become UTF-8), `bulk` (Arrow splits rows into fields), and `layout`
and `header` (where the table lies among titles and notes).
"""
