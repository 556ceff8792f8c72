"""Finds the models that the settings name, honouring the lock file."""

import functools
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.errors import ChopsError, ModelUnavailable
from ..base.progress import Report
from ..base.stages import Stage
from ..config.settings import DEFAULT_MODEL, LOCK, Settings
from . import default, store
from .embedder import Embedder, blaming
from .lock import read_lock, write_lock
from .scale import Scales, calibrated
from .store import DEFAULT, HUB_NAME, Pin

ROLES: dict[Stage, str] = {"static": "model", "contextual": "encoder"}
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_loading = threading.RLock()


class Model(NamedTuple):
    embedder: Embedder
    scales: Scales
    english_only: bool


def _choose(role: str, name: str, available: Sequence[str]) -> list[str]:
    if role == "model":
        layouts = [
            [f"{f}model.safetensors", f"{f}tokenizer.json"] for f in ("", "0_StaticEmbedding/")
        ]
        optional = []
    else:
        layouts = [[graph, "tokenizer.json"] for graph in _GRAPHS]
        optional = [file for file in available if file == "1_Pooling/config.json"]
    for files in layouts:
        if all(file in available for file in files):
            return files + optional
    raise ModelUnavailable(
        f"the {role} {name} lacks {' or '.join(layouts[0 if role == 'model' else 2])}"
    )


def _hub_name(name: str) -> str:
    return DEFAULT.name if name == DEFAULT_MODEL else name


def _comes_with(root: Path, folder: Path, pin: Pin) -> bool:
    """Whether a model may have arrived with the workspace, by its path or where its links lead."""
    repositories = [above for above in (root, *root.parents) if os.path.lexists(above / ".git")]
    if not repositories and not os.path.isabs(os.path.expanduser(pin.name)):
        return True  # An unpacked archive does not show where its top is.
    top = repositories[-1] if repositories else root  # The outermost, which holds the submodules.
    paths = [folder, *(folder / name for name in pin.files)]
    forms = (form(path) for path in paths for form in (os.path.normpath, os.path.realpath))
    return any(Path(form).is_relative_to(top) for form in forms)


class Provider:
    """Only the default model is downloaded unasked. A flag or `model fetch` asks for another."""

    def __init__(
        self,
        settings: Settings,
        report: Report,
        threads: int = 1,
        *,
        offline: bool = False,
    ) -> None:
        self._settings = settings
        self._report = report
        self._threads, self._offline = threads, offline

    def load(self, stage: Stage) -> Model:
        role = ROLES[stage]
        with _loading, blaming(f"cannot load the {role} {getattr(self._settings, role)}"):
            embedder, is_default = self._open(role, read_lock(self._settings.root).get(role))
            scales = Scales()  # Classic uses the model's own cosines.
            if self._settings.ranking == "blend":
                embedder, scales = calibrated(embedder)
            return Model(embedder, scales, english_only=is_default)

    def _open(self, role: str, locked: Pin | None) -> tuple[Embedder, bool]:
        """The model, and whether it is the default one."""

        @functools.cache
        def located() -> tuple[Path, Pin]:
            return self._locate(role, locked, asked=role in self._settings.overrides)

        def source() -> Path:
            return located()[0]

        plain = getattr(self._settings, role) == DEFAULT_MODEL and locked in (None, DEFAULT)
        is_default = plain or located()[1].files == DEFAULT.files
        if role == "encoder":
            from .encoder import Encoder

            files = default.encoder(source) if is_default else located()
            exact = default.VECTORS if is_default else ""
            return Encoder(*files, self._threads, exact=exact), is_default
        from .static import StaticModel

        files = default.static(source, self._report, self._threads) if is_default else located()
        return StaticModel(*files, self._settings.dims), is_default

    def _folder(self, name: str) -> Path | None:
        folder = self._settings.root / os.path.expanduser(name)
        return folder if name != DEFAULT_MODEL and os.path.isdir(folder) else None

    def _locate(
        self, role: str, locked: Pin | None, *, asked: bool, verifying: bool = False
    ) -> tuple[Path, Pin]:
        name: str = getattr(self._settings, role)
        hub_name = _hub_name(name)
        if locked and locked.name != hub_name:
            if role not in self._settings.overrides:
                raise ModelUnavailable(
                    f"{LOCK} pins the {role} {locked.name}, but the settings name {hub_name}; "
                    "run `chops-lsp model fetch`"
                )
            locked = None
        if folder := self._folder(name):
            files = store.digests(folder, _choose(role, name, store.files_in(folder)))
            if locked and locked.files != files:
                raise ModelUnavailable(
                    f"the files of {name} differ from {LOCK}; "
                    "`chops-lsp model fetch --update` accepts them"
                )
            pin = Pin(name, "", files)
            # An ONNX graph is a program, and a repository must not get one run unasked.
            inside = role == "encoder" and _comes_with(self._settings.root, folder, pin)
            if inside and not verifying and not store.approved(pin, approve=asked):
                raise ModelUnavailable(
                    f"the encoder {name} comes with this workspace; "
                    "`chops-lsp model fetch` allows it to run"
                )
            return folder, pin
        if not HUB_NAME.fullmatch(hub_name):
            raise ModelUnavailable(
                f"the {role} folder {name.removeprefix('./')} does not exist; "
                f'`--{role} default` or {role} = "default" uses ours'
            )
        wanted = locked or (DEFAULT if hub_name == DEFAULT.name else None)
        if found := store.stored(hub_name, wanted):
            return found
        if verifying or self._offline or not (asked or wanted == DEFAULT):
            raise ModelUnavailable(
                f"the {role} {hub_name} is no folder, and is missing from the cache or damaged "
                "there; `chops-lsp model fetch` downloads it"
            )
        return self._download(role, hub_name, wanted)

    def _download(self, role: str, name: str, wanted: Pin | None) -> tuple[Path, Pin]:
        from . import hub

        self._report(f"Downloading {name}", None)
        return hub.fetch(name, wanted, lambda files: _choose(role, name, files))

    def fetch(self, *, update: bool) -> dict[str, Pin]:
        """Download the models that the settings use, and write the lock file."""
        pins = {} if update else read_lock(self._settings.root)
        for role in (ROLES[stage] for stage in self._settings.stages[1:] or ("static",)):
            name = getattr(self._settings, role)
            locked = pins.get(role)
            if locked and locked.name != _hub_name(name):
                locked = None
            with _loading, blaming(f"cannot fetch the {role} {name}"):
                if update and HUB_NAME.fullmatch(name) and not self._folder(name):
                    self._download(role, name, None)
                pins[role] = self._locate(role, locked, asked=True)[1]
                if pins[role].files == DEFAULT.files:
                    self._open(role, pins[role])[0].close()
        write_lock(self._settings.root, pins)
        return pins

    def verify(self) -> dict[str, str | None]:
        """Check each locked model's files without the network. A fault is given by role."""
        pins = read_lock(self._settings.root)
        if not pins:
            raise ChopsError(f"there is no {LOCK}; `chops-lsp model fetch` writes it")
        faults: dict[str, str | None] = {}
        for role in filter(pins.__contains__, ROLES.values()):
            try:
                self._locate(role, pins[role], asked=False, verifying=True)
                faults[role] = None
            except ModelUnavailable as error:
                faults[role] = str(error)
        return faults
