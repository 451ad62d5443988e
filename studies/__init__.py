"""Studies that back statements in the manual. Run each with `python -m studies.NAME`."""
