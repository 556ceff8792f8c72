"""The engine's door: a site, an immutable view of it, and the results that they give."""
