"""Dates as authors write them."""

import re
from datetime import UTC, datetime, tzinfo

_YEAR = re.compile(r"\d{4}")
_LONGEST = 64
_UNSTATED = datetime(2000, 1, 1)
_YEARS = range(2, 9999)
"""Outside these, a change of time zone may overflow."""


def zone_of(name: str) -> tzinfo:
    if not name:
        return UTC
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return UTC


def parse_date(text: str, zone: str = "") -> datetime | None:
    """The moment that some text names, in `zone` unless it gives an offset."""
    if len(text) > _LONGEST or not _YEAR.search(text):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        from dateutil import parser

        try:
            # A zone's name says too little, and would be warned about.
            moment = parser.parse(text, default=_UNSTATED, tzinfos=lambda _, offset: offset)
            moment.utcoffset()
        except (ValueError, ArithmeticError):
            return None
    if moment.year not in _YEARS:
        moment = moment.replace(year=min(max(moment.year, _YEARS[0]), _YEARS[-1]))
    return moment if moment.tzinfo else moment.replace(tzinfo=zone_of(zone))
