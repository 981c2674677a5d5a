"""A sentence model as a whole: its version, and how it says that it is to be run. This imports nothing heavy."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.paths import cache_folder
from graphkb.core.progress import Reporter
from graphkb.core.settings import TopicSettings
from graphkb.text.hub import local_folder, model_folder
from graphkb.text.model_folders import content_hash, made_with

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PINNED = {
    TopicSettings.model: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
ONNX_FILE = "onnx/model_quantized.onnx"
_FILES = [ONNX_FILE, "*.json", "model.safetensors", "*/model.safetensors", "sentencepiece.bpe.model", "vocab.txt"]
_POOLINGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
_SAME_COPY_S = 60


@dataclass(frozen=True)
class Recipe:
    """How a model's files say that a text becomes one vector."""

    pooling: str | None = "mean"
    """`mean`, or `cls` for the first token. None for any other way, or with further layers."""
    prompt: str = ""
    lower_case: bool = False


@dataclass(frozen=True)
class Bundle:
    """One version of a model. `name` is its name on the hub, or its folder."""

    name: str
    folder: Path
    version: str
    """It differs whenever the vectors may."""
    recipe: Recipe

    @property
    def cache(self) -> Path:
        """The folder for what all homes work out with this model."""
        return made_with(self.folder) if _is_folder(self.name) else cache_folder() / "models"

    def caveats(self) -> list[str]:
        """Return what someone who labels posts with this model should know."""
        if self.name == TopicSettings.model:
            return []
        found = [
            f"The model {self.name} has no calibration of its own, and gets that of {TopicSettings.model}. So its "
            "scores are not probabilities, and it may give too many or too few labels and links. Check it with "
            "`evaluate topics`."
        ]
        if not (self.folder / "modules.json").exists():
            found.append(f"{self.name} has no modules.json to state its pooling, so the mean of its tokens is taken.")
        graph, weights = self.folder / ONNX_FILE, self.folder / "model.safetensors"
        both = _is_folder(self.name) and self.recipe.pooling and graph.exists() and weights.exists()
        if both and weights.stat().st_mtime > graph.stat().st_mtime + _SAME_COPY_S:
            found.append(f"{graph} is run, but {weights.name} is newer. If you changed that, export or delete this.")
        return found


def bundle_of(model: str, reporter: Reporter) -> Bundle:
    """Return a model as it is now. One from the hub is downloaded if need be."""
    if _is_folder(model) and not Path(model).is_dir():
        raise GraphkbError(f"the model's folder {model} is missing; put it back, or choose another with --model")
    folder = model_folder(model, _FILES, reporter, PINNED.get(model))
    if not (folder / "config.json").exists():
        raise GraphkbError(f"{model} is not a sentence-transformers model: it has no config.json")
    return Bundle(model, folder, str(version_of(model)), _recipe(folder))


def version_of(model: str) -> str | None:
    """Return a model's version without loading or downloading it, or None if it was never on this machine."""
    if _is_folder(model):
        revision = content_hash(Path(model).resolve())
    elif model in PINNED:
        revision = PINNED[model]
    elif folder := local_folder(model, None):
        # Vectors that were stored under the bare revision are plain means.
        recipe = _recipe(folder)
        revision = folder.name + ("" if recipe == Recipe() else f"+{key_of(recipe)[:8]}")
    else:
        return None
    return revision and f"{model}@{revision}"


def _is_folder(model: str) -> bool:
    return Path(model).is_absolute() or Path(model).is_dir()


def _recipe(folder: Path) -> Recipe:
    """Posts are compared with each other, so all get one prompt: the default one, or else that for documents."""

    def read(name: str) -> Any:
        return json.loads((folder / name).read_bytes()) if (folder / name).exists() else {}

    try:
        about = read("config_sentence_transformers.json")
        prompts = about.get("prompts") or {}
        prompt = next(filter(None, map(prompts.get, (about.get("default_prompt_name"), "document", "passage"))), "")
        layers = [(each["type"].rpartition(".")[2], each["path"]) for each in read("modules.json")]
        match [layer for layer in layers if layer[0] != "Normalize"]:
            case []:
                pooling: str | None = "mean"
            case [("Transformer", ""), ("Pooling", path)]:
                pooling = _pooling(read(f"{path}/config.json"), prompt)
            case _:
                pooling = None
        return Recipe(pooling, prompt, bool(read("sentence_bert_config.json").get("do_lower_case")))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise GraphkbError(f"the settings of the model in {folder} cannot be read: {error!r}") from error


def _pooling(stated: dict[str, Any], prompt: str) -> str | None:
    """Older files have a flag for each way, and newer ones name the ways."""
    flagged = [_POOLINGS.get(name) for name, value in stated.items() if name.startswith("pooling_mode_") and value]
    match stated.get("pooling_mode") or flagged:
        case ("mean" | "cls" as way) | ["mean" | "cls" as way] if stated.get("include_prompt", True) or not prompt:
            return str(way)
    return None
