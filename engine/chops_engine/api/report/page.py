"""Renders a report, and writes it."""

import contextlib
import os
import secrets
from pathlib import Path

import jinja2

from ...base.errors import ChopsError
from ...base.wording import counted, ordinal
from . import plots
from .gathering import SUGGESTED, SiteReport

_SUFFIXES = (".html", ".htm")


def _percent(part: float, whole: float) -> str:
    """Never rounded to none or all, unless it is."""
    share = round(100 * part / whole) if whole else 0
    return f"{min(99, max(1, share)) if 0 < part < whole else share}%"


def render(report: SiteReport) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, ordinal=ordinal, of=_percent, n="{:,}".format)
    recalls = [*(past.recall for past in report.history), report.recall]
    found = report.suggestions
    return environment.get_template("page.html.jinja").render(
        report=report,
        bins=plots.histogram(report.cases),
        trend=plots.trend(recalls) if report.history else None,
        recalls=recalls,
        edits={suggestion.q: suggestion for suggestion in found.suggestions},
        unmended={case.q: case.message for case in found.unmended},
        suggested=SUGGESTED,
    )


def check_destination(file: Path) -> None:
    """A slip such as `report searches.csv` must not overwrite the searches."""
    if file.suffix.lower() not in _SUFFIXES:
        raise ChopsError(f"{file}: the report's name must end in .html")


def write(report: SiteReport, file: Path) -> None:
    """Replace the file whole, or not at all."""
    real = file.resolve()
    temporary = real.with_name(f".chops-{secrets.token_hex(8)}.tmp")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_text(render(report), "utf-8", errors="replace")
        os.replace(temporary, real)
    except OSError as error:
        raise ChopsError(f"cannot write {file}: {str(error.strerror).lower()}") from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
