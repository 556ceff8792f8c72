"""Flags and config files into one settings object."""
