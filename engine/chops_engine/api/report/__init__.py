"""One self-contained HTML page on the state of a site's search."""
