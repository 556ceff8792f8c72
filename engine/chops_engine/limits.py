"""Bounds on input. Past one, that input is refused by name and the rest goes on."""

FILE_BYTES = 8 * 2**20
FRONT_MATTER_CHARS = 256 * 2**10
NESTING = 64
YAML_NODES = 200_000
QUERY_CHARS = 1_000
PAGES = 200_000
