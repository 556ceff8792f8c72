"""`init` and `model`."""

from chops_engine.assist.starter import starter_files
from chops_engine.base.errors import ChopsError
from chops_engine.config.settings import LOCK
from chops_engine.models.provider import Provider
from chops_engine.storage.disk import Disk, within
from chops_engine.workspace.workspace import strict_settings

from .options import Request
from .terminal import Progress, Styled, print_json, say


def init(request: Request) -> None:
    workspace = request.open()
    root, written, kept = workspace.disk.root, [], []
    for path, text in starter_files(workspace).items():
        try:
            if within(root, path) is None:
                raise ChopsError(f"{path} leads outside the workspace")
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            with (root / path).open("x", encoding="utf-8") as file:
                file.write(text)
            written.append(path)
        except OSError as error:
            if not (root / path).is_file():
                raise ChopsError(f"cannot write {path}: {error.strerror}") from None
            kept.append(path)
    if request.json:
        print_json({"written": written, "kept": kept})
        return
    for path in written:
        say(f"Wrote {path}.")
    for path in kept:
        say(f"Kept {path}, which exists.")


def fetch(request: Request, update: bool) -> None:
    with Progress() as report:
        pins = Provider(strict_settings(Disk(request.root()), request.flags), report).fetch(
            update=update
        )
    if request.json:
        print_json({role: pin._asdict() for role, pin in pins.items()})
        return
    for role, pin in pins.items():
        say(f"{role}: {pin.name} {pin.revision[:12]}".rstrip())
    say(f"Wrote {LOCK}.")


def verify(request: Request) -> int:
    faults = Provider(strict_settings(Disk(request.root()), request.flags), Progress()).verify()
    if request.json:
        print_json({role: {"ok": not fault, "problem": fault} for role, fault in faults.items()})
    else:
        for role, fault in faults.items():
            say(f"{role}: ", Styled(fault, "red") if fault else Styled(f"matches {LOCK}", "green"))
    return int(any(faults.values()))
