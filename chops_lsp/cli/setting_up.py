"""`init` and `model`."""

from chops_engine import LOCK, fetch_models, verify_models

from .options import Request
from .terminal import Progress, Styled, print_json, say, warn


def init(request: Request) -> None:
    with request.open() as site:
        files = site.init()
        for problem in site.problems:
            warn(str(problem))
        if not site.view.size:
            warn(f"there are no pages in {site.root} yet, so there are no cases to start from")
    if request.json:
        print_json(files)
        return
    for path in files.written:
        say(f"Wrote {path}.")
    for path in files.kept:
        say(f"Kept {path}, which exists.")


def fetch(request: Request, update: bool) -> None:
    with Progress() as report:
        pins = fetch_models(request.start, update=update, progress=report, **request.flags)
    if request.json:
        print_json(pins)
        return
    for role, pin in pins.items():
        say(f"{role}: {pin.name} {pin.revision[:12]}".rstrip())
    say(f"Wrote {LOCK}.")


def verify(request: Request) -> int:
    faults = verify_models(request.start, **request.flags)
    if request.json:
        print_json({role: {"ok": not fault, "problem": fault} for role, fault in faults.items()})
    else:
        for role, fault in faults.items():
            say(f"{role}: ", Styled(fault, "red") if fault else Styled(f"matches {LOCK}", "green"))
    return int(any(faults.values()))
