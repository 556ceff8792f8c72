"""Bounds on input. Past one, that input is refused by name and the rest goes on."""

FILE_BYTES = 8 * 2**20
FRONT_MATTER_CHARS = 256 * 2**10
NESTING = 64
MARKUP_SIGNS = 2_000_000
"""Line breaks and signs of markup in one page, which set the cost of parsing it."""
YAML_NODES = 200_000
"""With aliases expanded, and long text counted as one value for every 16 characters."""
QUERY_CHARS = 1_000
PAGES = 200_000
INCLUDES = 2_000
"""Files that one page includes, counting each use. Together they may hold `FILE_BYTES`."""
INCLUDE_DEPTH = 16
GLOB_WILDCARDS = 8
GLOB_CHOICES = 1_000
