"""Embedding models: fetching, locking and running them. The only layer that uses the network."""

from . import telemetry

# Only this package imports those libraries, and none of its modules can run before this line.
telemetry.switch_off()
