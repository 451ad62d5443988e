"""The paper's findings, each judged against a run by a stated rule."""
