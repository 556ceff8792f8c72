"""Finds the models that the settings name, honouring the lock file."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from ..base.errors import ChopsError, ModelUnavailable
from ..base.progress import Report
from ..base.stages import Stage
from ..config.settings import DEFAULT_MODEL, LOCK, Settings
from . import store
from .embedder import Embedder
from .lock import read_lock, write_lock
from .scale import Scales, calibrated
from .store import DEFAULT, HUB_NAME, Pin

ROLES: dict[Stage, str] = {"static": "model", "contextual": "encoder"}
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_DISTILLED = f"distilled/{DEFAULT.key}"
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


class Provider:
    """Only the default model is downloaded unasked. A flag or `model fetch` asks for another."""

    def __init__(
        self, settings: Settings, report: Report, threads: int = 1, *, quick: bool = False
    ) -> None:
        self._settings = settings
        self._report = report
        self._threads, self._quick = threads, quick

    def load(self, stage: Stage) -> Model:
        role = ROLES[stage]
        name = getattr(self._settings, role)
        with _loading:
            locked = read_lock(self._settings.root).get(role)
            folder, pin = self._locate(role, locked, asked=role in self._settings.overrides)
            try:
                embedder = self._open(role, folder, pin)
                scales = Scales()  # Classic uses the model's own cosines.
                if self._settings.ranking == "blend":
                    embedder, scales = calibrated(embedder)
                return Model(embedder, scales, pin.files == DEFAULT.files)
            except ChopsError:
                raise
            except Exception as error:  # The native libraries raise bare exceptions.
                cause = str(error).partition("\n")[0]
                raise ModelUnavailable(f"cannot load the {role} {name}: {cause}") from None

    def load_ahead(self) -> dict[Stage, Callable[[], Model]]:
        """Start loading on another thread. Each function waits for one stage's model."""
        futures: dict[Stage, Future[Model]] = {
            stage: Future() for stage in self._settings.stages[1:]
        }

        def load_all() -> None:
            for stage, future in futures.items():
                try:
                    future.set_result(self.load(stage))
                except Exception as error:
                    future.set_exception(error)
                    return

        threading.Thread(target=load_all, name="models", daemon=True).start()
        return {stage: future.result for stage, future in futures.items()}

    def _open(self, role: str, folder: Path, pin: Pin) -> Embedder:
        from .encoder import Encoder
        from .static import StaticModel

        if role == "encoder":
            return Encoder(folder, pin, self._threads, quick=self._quick)
        if pin.files == DEFAULT.files:
            folder, pin = store.stored(_DISTILLED) or self._distil(folder)
        return StaticModel(folder, pin, self._settings.dims)

    def _distil(self, source: Path) -> tuple[Path, Pin]:
        from .distil import distil
        from .encoder import Encoder

        def fill(folder: Path) -> Pin:
            return distil(
                Encoder(source, DEFAULT), source / "tokenizer.json", folder, _DISTILLED, step
            )

        def step(done: float) -> None:
            self._report("Distilling the static model", done)

        return store.install(_DISTILLED, fill)

    def _locate(
        self, role: str, locked: Pin | None, *, asked: bool, offline: bool = False
    ) -> tuple[Path, Pin]:
        name: str = getattr(self._settings, role)
        hub_name = DEFAULT.name if name == DEFAULT_MODEL else name
        if locked and locked.name != hub_name:
            if role not in self._settings.overrides:
                raise ModelUnavailable(
                    f"{LOCK} pins the {role} {locked.name}, but the settings name {hub_name}; "
                    "run `chops-lsp model fetch`"
                )
            locked = None
        folder = self._settings.root / Path(name).expanduser()
        if name != DEFAULT_MODEL and folder.is_dir():
            present = [
                p.relative_to(folder).as_posix() for g in ("*", "*/*") for p in folder.glob(g)
            ]
            files = {f: store.sha256(folder / f) or "" for f in _choose(role, name, present)}
            if locked and locked.files != files:
                raise ModelUnavailable(
                    f"the files of {name} differ from {LOCK}; "
                    "`chops-lsp model fetch --update` accepts them"
                )
            pin = Pin(name, "", files)
            # An ONNX graph is a program, and a repository must not get one run unasked.
            inside = role == "encoder" and folder.resolve().is_relative_to(self._settings.root)
            if inside and not offline and not store.approved(pin, approve=asked):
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
        if offline or not (asked or wanted == DEFAULT):
            raise ModelUnavailable(
                f"the {role} {hub_name} is no folder, and is missing from the cache or damaged "
                "there; `chops-lsp model fetch` downloads it"
            )
        self._report(f"Downloading {hub_name}", None)
        return store.download(hub_name, wanted, lambda files: _choose(role, name, files))

    def fetch(self, *, update: bool) -> dict[str, Pin]:
        """Download the models that the settings use, and write the lock file."""
        pins = {} if update else read_lock(self._settings.root)
        for role in (ROLES[stage] for stage in self._settings.stages[1:] or ("static",)):
            name = getattr(self._settings, role)
            locked = pins.get(role)
            if locked and locked.name != (DEFAULT.name if name == DEFAULT_MODEL else name):
                locked = None
            if update and HUB_NAME.fullmatch(name) and not (self._settings.root / name).is_dir():
                store.download(name, None, lambda files: _choose(role, name, files))  # noqa: B023
            folder, pins[role] = self._locate(role, locked, asked=True)
            if role == "model" and pins[role].files == DEFAULT.files:
                self._open(role, folder, pins[role])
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
                self._locate(role, pins[role], asked=False, offline=True)
                faults[role] = None
            except ModelUnavailable as error:
                faults[role] = str(error)
        return faults
