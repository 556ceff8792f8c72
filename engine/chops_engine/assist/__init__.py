"""Repairs as new file texts. Nothing here writes to disk."""
