"""Pages, indexes, ranking and evaluation. Knows nothing of LSP or terminals."""
