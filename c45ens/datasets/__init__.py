"""Files, data frames and bundled domains become one encoded `Dataset` with its schema."""
