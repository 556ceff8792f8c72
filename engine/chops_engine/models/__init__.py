"""Embedding models: fetching, locking and running them. The only layer that uses the network."""
