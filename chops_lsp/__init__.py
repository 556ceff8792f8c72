"""The front ends: a language server and a command line."""

__version__ = "0.2.0"
