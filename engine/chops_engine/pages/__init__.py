"""From the text of one file to a `Page`. No I/O; problems are returned, not raised."""
