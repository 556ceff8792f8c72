"""Immutable postings and vectors. An update shares all that it did not change."""
