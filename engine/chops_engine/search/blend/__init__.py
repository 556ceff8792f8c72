"""The default ranker: a weighted sum of named features."""
