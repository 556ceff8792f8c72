"""The language server. Handlers read a view and translate; they decide nothing."""
