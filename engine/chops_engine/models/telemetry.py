"""Turns off the telemetry of the libraries that run and fetch models."""

import os

_SWITCHES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_XET_TELEMETRY_ENABLED": "0",
}


def switch_off() -> None:
    """The libraries read these once, as they are imported."""
    os.environ.update(_SWITCHES)
