"""chops-search's ranker."""
