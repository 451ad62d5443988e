"""Moved to inspection/explainer.py. This module goes once the estimators import from there."""

from c45ens.inspection.explainer import Explainer

__all__ = ["Explainer"]
