"""Sentence embeddings."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import cache_folder, replacing
from graphkb.core.progress import Reporter
from graphkb.core.settings import TopicSettings
from graphkb.text.hub import local_folder, model_folder, no_telemetry

Vectors = NDArray[np.float32]
MAX_TOKENS = 96
_MAX_CHARS = 2000
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_DIMENSIONS = 384
_PINNED = {
    TopicSettings.model: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_ONNX_FILE = "onnx/model_quantized.onnx"
_FILES = [_ONNX_FILE, "*.json", "model.safetensors", "*/model.safetensors", "sentencepiece.bpe.model", "vocab.txt"]
# English models know about 30,000 word pieces, and multilingual ones over 100,000.
_MULTILINGUAL_PIECES = 100_000


def unit(vectors: NDArray[np.floating]) -> Vectors:
    """Each row at length 1; a row of zeros stays so."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


class Embedder(ABC):
    """A sentence model that turns texts into unit vectors."""

    model: str
    version: str
    """The model's name and revision."""
    dimensions: int
    multilingual: bool

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text, rounded to float16 as stored embeddings are."""
        if not texts:
            return np.empty((0, self.dimensions), np.float32)
        return unit(self._encode([text[:_MAX_CHARS] for text in texts])).astype(np.float16).astype(np.float32)

    def has_words(self, text: str) -> bool:
        """Say whether the model is known to have each word of a text whole in its vocabulary."""
        return False

    @abstractmethod
    def _encode(self, texts: list[str]) -> Vectors: ...


class OnnxEmbedder(Embedder):
    """A model that ONNX Runtime runs, with no PyTorch."""

    def __init__(self, folder: Path, graph: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self.session.get_inputs()]
        self.multilingual = self.tokenizer.get_vocab_size() > _MULTILINGUAL_PIECES
        self.dimensions = len(self._encode_one(""))

    def has_words(self, text: str) -> bool:
        """Say whether the model has each word of a text whole in its vocabulary."""
        return not any(piece.startswith("##") for piece in self.tokenizer.encode(text).tokens)

    def _encode(self, texts: list[str]) -> Vectors:
        # One text a call. A quantised model scales its numbers over the whole batch, so in a batch each text's
        # embedding would depend on the others'.
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            groups = (texts[start : start + 16] for start in range(0, len(texts), 16))
            return np.vstack(list(pool.map(lambda group: [self._encode_one(text) for text in group], groups)))

    def _encode_one(self, text: str) -> Vectors:
        ids = np.array([self.tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Vectors = self.session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        return np.asarray(states.sum(axis=0))


class TorchEmbedder(Embedder):
    """A model that sentence-transformers runs."""

    def __init__(self, folder: Path) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise GraphkbError("this model needs PyTorch; install graphkb with its `models` extra") from None
        self._model = SentenceTransformer(str(folder), local_files_only=True)
        self._model.max_seq_length = MAX_TOKENS
        self.multilingual = len(self._model.tokenizer) > _MULTILINGUAL_PIECES
        self.dimensions = self._encode([""]).shape[1]

    def _encode(self, texts: list[str]) -> Vectors:
        return np.asarray(self._model.encode(texts, show_progress_bar=False), np.float32)


_loaded: dict[str, Embedder] = {}


def load_embedder(model: str, reporter: Reporter | None = None) -> Embedder:
    """A sentence-transformers model by its name on the hub or its folder. One with an ONNX file needs no PyTorch."""
    if model not in _loaded:
        no_telemetry()
        folder = model_folder(model, _FILES, reporter or Reporter(), _PINNED.get(model))
        if not (folder / "config.json").exists():
            raise GraphkbError(f"{model} is not a sentence-transformers model: it has no config.json")
        graph = _converted(folder) if model == MULTILINGUAL_MODEL else folder / _ONNX_FILE
        embedder = OnnxEmbedder(folder, graph) if graph.exists() else TorchEmbedder(folder)
        embedder.model, embedder.version = model, f"{model}@{folder.name}"
        _loaded[model] = embedder
    return _loaded[model]


def is_at_hand(model: str) -> bool:
    """Say whether a model can be loaded without a download."""
    return local_folder(model, _PINNED.get(model)) is not None


def pinned_version(model: str) -> str:
    """Return the `version` of one of graphkb's own models, without loading it."""
    return f"{model}@{_PINNED[model]}"


def _converted(folder: Path) -> Path:
    file = cache_folder() / "models" / f"{folder.name}.onnx"
    if not file.exists():
        from graphkb.text.bert import encoder_graph

        with replacing(file) as partial:
            partial.write_bytes(encoder_graph(folder))
    return file


def embed_texts(model: str, texts: Sequence[str]) -> Vectors:
    """A job for any worker."""
    return load_embedder(model).embed(texts)
