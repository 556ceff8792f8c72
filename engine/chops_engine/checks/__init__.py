"""Labelled queries, their verdicts, and the comparison of two runs."""
