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


def model_folder(name: str, files: Sequence[str], reporter: Reporter, revision: str | None = None) -> Path:
    """The folder with a model's `files` (glob patterns). Once they are here, no request is made again."""
    if Path(name).is_dir():
        return Path(name).resolve()
    cache = cache_folder() / "models"
    complete = cache / f"{name.replace('/', '--')}@{revision or 'main'}.txt"
    if complete.exists() and (folder := cache / complete.read_text(encoding="utf-8")).is_dir():
        return folder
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
