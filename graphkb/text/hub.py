"""Pretrained models, from a folder or from the Hugging Face hub."""

import os
from collections.abc import Sequence
from pathlib import Path

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import cache_folder
from graphkb.core.progress import Reporter


def no_telemetry() -> None:
    """Call before importing any library that runs models. ONNX Runtime reports to its maker unless told not to."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")


def local_folder(name: str, revision: str | None) -> Path | None:
    """Return a model's folder if all of it is on this machine."""
    if Path(name).is_dir():
        return Path(name).resolve()
    complete = _record_of(name, revision)
    folder = complete.parent / complete.read_text(encoding="utf-8") if complete.exists() else None
    return folder if folder and folder.is_dir() else None


def _record_of(name: str, revision: str | None) -> Path:
    return cache_folder() / "models" / f"{name.replace('/', '--')}@{revision or 'main'}.txt"


def model_folder(name: str, files: Sequence[str], reporter: Reporter, revision: str | None = None) -> Path:
    """The folder with a model's `files` (glob patterns). Once they are here, no request is made again."""
    if folder := local_folder(name, revision):
        return folder
    complete = _record_of(name, revision)
    cache = complete.parent
    no_telemetry()
    from huggingface_hub import snapshot_download

    try:
        with reporter.task(f"Downloading {name}"):
            folder = Path(
                snapshot_download(name, revision=revision, allow_patterns=list(files), cache_dir=cache, token=False)
            )
    # The hub's errors come from several libraries, and share no other base.
    except Exception as error:
        raise GraphkbError(f"could not download the model {name}: {str(error).splitlines()[0][:200]}") from error
    complete.write_text(folder.resolve().relative_to(cache.resolve()).as_posix(), encoding="utf-8")
    return folder
