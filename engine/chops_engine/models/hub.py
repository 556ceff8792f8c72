"""Gets models from the Hugging Face hub, or from the cache that its clients share."""

import contextlib
import errno
import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.utils.tqdm import tqdm

from ..base.errors import ModelUnavailable
from . import store
from .store import Pin

Choose = Callable[[Sequence[str]], list[str]]
"""Picks the files to fetch from those that a model has."""

_STORAGE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES)


def fetch(name: str, wanted: Pin | None, choose: Choose) -> tuple[Path, Pin]:
    """Put the wanted version in our cache, or else the chosen files of the newest."""

    def fill(folder: Path) -> Pin:
        try:
            with _discreetly():
                pin = _copy(name, wanted, choose, folder) or _download(name, wanted, choose, folder)
        except ModelUnavailable:
            raise
        except Exception as error:  # The hub client lets its HTTP library's errors through.
            if isinstance(error, OSError) and error.errno in _STORAGE_ERRORS:
                raise
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise ModelUnavailable(f"cannot download {name}: {cause}") from None
        if wanted and pin.files != wanted.files:
            raise ModelUnavailable(f"the download of {name} does not match its recorded hashes")
        return pin

    return store.install(name, fill)


@contextlib.contextmanager
def _discreetly() -> Iterator[None]:
    """Keep the client quiet and on plain HTTP: its Xet transport keeps logs outside our cache."""
    logger = logging.getLogger("huggingface_hub")
    before = logger.level, constants.HF_HUB_DISABLE_XET
    logger.setLevel(logging.ERROR)
    constants.HF_HUB_DISABLE_XET = True
    constants.HF_HUB_DISABLE_TELEMETRY = True  # The caller may have imported it before our switch.
    try:
        yield
    finally:
        logger.setLevel(before[0])
        constants.HF_HUB_DISABLE_XET = before[1]


def _copy(name: str, wanted: Pin | None, choose: Choose, folder: Path) -> Pin | None:
    """Take the files from the hub's own cache. Only offline does it say which are the newest."""
    home = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    try:
        if wanted:
            found = (s for s in home.glob("snapshots/*") if not store.mismatches(s, wanted))
            source, pin = next(found), wanted
        elif constants.HF_HUB_OFFLINE:
            source = home / "snapshots" / (home / "refs" / "main").read_text("ascii").strip()
            files = choose(store.files_in(source))
            pin = Pin(name, source.name, store.digests(source, files))
        else:
            return None
    except (StopIteration, OSError):
        return None
    for file in pin.files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / file, folder / file)
    return pin


def _download(name: str, wanted: Pin | None, choose: Choose, folder: Path) -> Pin:
    if wanted:
        revision, files = wanted.revision, list(wanted.files)
        # This fails at once when offline, where a download would retry for half a minute.
        url = huggingface_hub.hf_hub_url(name, files[0], revision=revision)
        huggingface_hub.get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    else:
        info = huggingface_hub.model_info(name, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        revision, files = str(info.sha), choose([s.rfilename for s in info.siblings or ()])
    quiet = type("Quiet", (tqdm,), {"display": lambda *_, **__: None})
    for file in files:
        huggingface_hub.hf_hub_download(
            name, file, revision=revision, local_dir=folder, tqdm_class=quiet
        )
    return Pin(name, revision, store.digests(folder, files))
