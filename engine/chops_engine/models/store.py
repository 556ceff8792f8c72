"""Keeps models in the cache, and checks them against their hashes."""

import atexit
import contextlib
import functools
import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ..base.errors import ModelUnavailable
from ..storage.cache import abandoned, atomic_write, cache_folder

HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_MANIFEST = "manifest.json"


class Pin(NamedTuple):
    """Exactly one version of a model: a hub revision or a folder, and its files' SHA-256."""

    name: str
    revision: str
    files: dict[str, str]

    @property
    def key(self) -> str:
        return hashlib.sha256(repr(sorted(self.files.items())).encode()).hexdigest()[:16]


DEFAULT = Pin(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",  # noqa: E501
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
)


def sha256(path: Path) -> str | None:
    try:
        info = path.stat()
        return _sha256(path, info.st_mtime_ns, info.st_ctime_ns) if path.is_file() else None
    except OSError:
        return None


@functools.cache
def _sha256(path: Path, *stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(folder: Path) -> list[str]:
    """The regular files as deep as a model keeps them."""
    paths = (path for depth in ("*", "*/*") for path in folder.glob(depth) if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def digests(folder: Path, files: Iterable[str]) -> dict[str, str]:
    return {name: sha256(folder / name) or "" for name in files}


def mismatches(folder: Path, pin: Pin) -> list[str]:
    return [name for name, digest in pin.files.items() if sha256(folder / name) != digest]


@functools.cache
def _scratch() -> Path:
    atexit.register(clean_up)
    return Path(tempfile.mkdtemp(prefix="chops-lsp-"))


def clean_up() -> None:
    """Remove the models that the cache could not take."""
    if _scratch.cache_info().currsize:
        shutil.rmtree(_scratch(), ignore_errors=True)


def _homes(name: str) -> list[Path]:
    """Where a model's revisions lie: the cache, and a scratch folder if the cache has failed."""
    bases = [cache_folder() / "models", *([_scratch()] if _scratch.cache_info().currsize else [])]
    return [base / name.replace("/", "--") for base in bases]


def stored(name: str, wanted: Pin | None = None) -> tuple[Path, Pin] | None:
    """An intact copy of the wanted version, or else of the version fetched last."""
    for home in _homes(name):
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            pin = wanted or Pin(*json.loads((home / _MANIFEST).read_bytes()))
            if not mismatches(home / pin.revision, pin):
                return home / pin.revision, pin
    return None


def approved(pin: Pin, *, approve: bool) -> bool:
    """Whether the user has ever asked for exactly these files."""
    mark = cache_folder() / "models" / "approved" / pin.key
    if approve:
        with contextlib.suppress(OSError), atomic_write(mark):
            pass
    return approve or mark.exists()


def install(name: str, fill: Callable[[Path], Pin]) -> tuple[Path, Pin]:
    """Let `fill` write a model's files, and move them into the cache once they are whole."""
    try:
        return _install(_homes(name)[0], fill)
    except OSError:
        try:
            return _install(_scratch() / name.replace("/", "--"), fill)
        except OSError as error:
            raise ModelUnavailable(f"cannot store the model {name}: {error}") from None


def _install(home: Path, fill: Callable[[Path], Pin]) -> tuple[Path, Pin]:
    home.mkdir(parents=True, exist_ok=True)
    for path in filter(abandoned, home.iterdir()):
        shutil.rmtree(path, ignore_errors=True)
    with tempfile.TemporaryDirectory(".partial", dir=home) as staging:
        pin = fill(Path(staging))
        for name in pin.files:
            target = home / pin.revision / name
            target.parent.mkdir(parents=True, exist_ok=True)
            Path(staging, name).replace(target)
    with atomic_write(home / _MANIFEST) as file:
        file.write(json.dumps(pin).encode())
    return home / pin.revision, pin
