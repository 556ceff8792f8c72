"""Repairs as new file texts. Only `writer` writes to disk."""
