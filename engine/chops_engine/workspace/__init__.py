"""Pages, index and vectors, kept in step with the files."""
