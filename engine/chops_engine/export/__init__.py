"""Publishing: built HTML into pages, and pages into the files that visitors search."""
