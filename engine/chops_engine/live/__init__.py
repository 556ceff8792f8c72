"""A workspace that follows edits and outside changes on a thread of its own."""
