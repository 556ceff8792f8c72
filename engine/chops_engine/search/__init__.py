"""From a query to a `Ranking`, which carries all the evidence for its order."""
