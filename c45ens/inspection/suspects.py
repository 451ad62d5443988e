"""Moved to summary.py. This module goes once the estimators import from there."""

from c45ens.inspection.summary import suspect_columns

__all__ = ["suspect_columns"]
