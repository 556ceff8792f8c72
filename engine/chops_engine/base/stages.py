"""How much of the engine a search uses: words alone, token vectors, or the encoder."""

from typing import Literal

Stage = Literal["keyword", "static", "contextual"]
STAGES: tuple[Stage, ...] = ("keyword", "static", "contextual")
