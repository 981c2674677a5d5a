"""People, organisations and locations by a neural recogniser, which needs the `models` extra."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Reporter
from graphkb.text.hub import model_folder, no_telemetry
from graphkb.text.names import Name

MODEL = "dslim/bert-base-NER"
REVISION = "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"
_KINDS = {"PER": "person", "ORG": "organisation", "LOC": "location"}


@cache
def _recogniser() -> Any:
    no_telemetry()
    try:
        from transformers import pipeline
    except ImportError:
        raise GraphkbError("the neural recogniser needs PyTorch; install graphkb with its `models` extra") from None
    folder = model_folder(MODEL, ["*.json", "vocab.txt", "model.safetensors"], Reporter(), REVISION)
    return pipeline("token-classification", model=str(folder), aggregation_strategy="first")


def find_names_neurally(texts: Sequence[str]) -> list[list[Name]]:
    """Return the names that the neural recogniser finds in the first 1,000 characters of each text."""
    found = _recogniser()([text[:1000] or " " for text in texts], batch_size=8) if texts else []
    return [
        [
            Name(each["start"], each["end"], _KINDS[each["entity_group"]], text[each["start"] : each["end"]])
            for each in entities
            if each["entity_group"] in _KINDS
        ]
        for text, entities in zip(texts, found, strict=True)
    ]
