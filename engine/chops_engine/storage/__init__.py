"""The disk, git and the cache."""
