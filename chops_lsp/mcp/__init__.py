"""The front end for coding agents: read-only tools over the Model Context Protocol."""
