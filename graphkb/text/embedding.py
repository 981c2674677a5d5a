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
from graphkb.text.bundle import MULTILINGUAL_MODEL as MULTILINGUAL_MODEL
from graphkb.text.bundle import ONNX_FILE, PINNED, Bundle, bundle_of
from graphkb.text.hub import local_folder, no_telemetry

Vectors = NDArray[np.float32]
MAX_TOKENS = 96
_MAX_CHARS = 2000
_CACHED_ROWS = 256
_BLOCK_ROWS = 128
MULTILINGUAL_DIMENSIONS = 384
# English models know about 30,000 word pieces, and multilingual ones over 100,000.
_MULTILINGUAL_PIECES = 100_000


def unit(vectors: NDArray[np.floating]) -> Vectors:
    """Each row at length 1; a row of zeros stays so."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def products(rows: Vectors, others: Vectors) -> Vectors:
    """Return `rows @ others.T`, such that no row's last digits depend on how many rows there are.

    BLAS sums in another order for other shapes, so it is always given the same.
    """
    padded = np.zeros((-(-len(rows) // _BLOCK_ROWS) * _BLOCK_ROWS, rows.shape[1]), np.float32)
    padded[: len(rows)] = rows
    blocks = padded.reshape(len(padded) // _BLOCK_ROWS, _BLOCK_ROWS, rows.shape[1])
    return np.asarray((blocks @ others.astype(np.float32, copy=False).T).reshape(len(padded), len(others))[: len(rows)])


def half_products(rows: NDArray[np.float16], vector: Vectors) -> Vectors:
    """Return `rows @ vector`, for finite rows and a vector of length 1 at most.

    NumPy converts 16-bit floats one at a time. Shifting their bits into place is quicker, and gives each value exactly,
    but divided by 2**112, which the vector makes up for.
    """
    bits, scaled, result = rows.view(np.int16), vector * np.float32(2**112), np.empty(len(rows), np.float32)
    for start in range(0, len(rows), _CACHED_ROWS):
        wide = bits[start : start + _CACHED_ROWS].astype(np.int32).view(np.uint32)
        wide <<= 13
        wide &= 0x8FFFE000
        result[start : start + _CACHED_ROWS] = np.vecdot(wide.view(np.float32), scaled)
    return result


class Embedder(ABC):
    """A sentence model that turns texts into unit vectors."""

    dimensions: int
    multilingual: bool

    def __init__(self, model: Bundle) -> None:
        self.model, self.version = model, model.version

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

    def __init__(self, model: Bundle, graph: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        super().__init__(model)
        self.tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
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
        recipe = self.model.recipe
        text = recipe.prompt + text
        ids = np.array([self.tokenizer.encode(text.lower() if recipe.lower_case else text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Vectors = self.session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        return np.array(states[0] if recipe.pooling == "cls" else states.sum(axis=0))


class TorchEmbedder(Embedder):
    """A model that sentence-transformers runs."""

    def __init__(self, model: Bundle) -> None:
        super().__init__(model)
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise GraphkbError("this model needs PyTorch; install graphkb with its `models` extra") from None
        self._model = SentenceTransformer(str(model.folder), local_files_only=True)
        self._model.max_seq_length = MAX_TOKENS
        self.multilingual = len(self._model.tokenizer) > _MULTILINGUAL_PIECES
        self.dimensions = self._encode([""]).shape[1]

    def _encode(self, texts: list[str]) -> Vectors:
        vectors = self._model.encode(texts, prompt=self.model.recipe.prompt or None, show_progress_bar=False)
        return np.asarray(vectors, np.float32)


class SecondEmbedder(Embedder):
    """The multilingual model. Loading it takes a second, so that waits for a text whose embedding is not stored."""

    dimensions, multilingual = MULTILINGUAL_DIMENSIONS, True

    def _encode(self, texts: list[str]) -> Vectors:
        return embedder_of(self.model)._encode(texts)


_loaded: dict[str, Embedder] = {}
_explained: set[str] = set()


def load_embedder(model: str, reporter: Reporter | None = None) -> Embedder:
    """Return the model that labels posts, by its name on the hub or its folder. A `reporter` hears its caveats once."""
    embedder = embedder_of(bundle_of(model, reporter or Reporter()))
    if reporter and embedder.version not in _explained:
        _explained.add(embedder.version)
        for caveat in embedder.model.caveats():
            reporter.note(caveat)
    return embedder


def embedder_of(model: Bundle) -> Embedder:
    """Load a model, unless this version is loaded. One with an ONNX file and plain pooling needs no PyTorch."""
    embedder = _loaded.get(model.name)
    if embedder is None or embedder.version != model.version:
        no_telemetry()
        graph = _converted(model.folder) if model.name == MULTILINGUAL_MODEL else model.folder / ONNX_FILE
        try:
            embedder = OnnxEmbedder(model, graph) if model.recipe.pooling and graph.exists() else TorchEmbedder(model)
        except GraphkbError:
            raise
        # The libraries' errors for a damaged file share no other base.
        except Exception as error:
            raise GraphkbError(f"could not load the model {model.name}: {str(error)[:200]}") from error
        _loaded[model.name] = embedder
    return embedder


def is_at_hand(model: str) -> bool:
    """Say whether a model can be loaded without a download."""
    return local_folder(model, PINNED.get(model)) is not None


def pinned_version(model: str) -> str:
    """Return the `version` of one of graphkb's own models, without loading it."""
    return f"{model}@{PINNED[model]}"


def _converted(folder: Path) -> Path:
    file = cache_folder() / "models" / f"{folder.name}.onnx"
    if not file.exists():
        from graphkb.text.bert import encoder_graph

        with replacing(file) as partial:
            partial.write_bytes(encoder_graph(folder))
    return file


def embed_texts(model: Bundle, texts: Sequence[str]) -> Vectors:
    """A job for any worker. It is refused unless the worker has that very version, so that vectors are never mixed."""
    embedder = _loaded.get(model.name)
    if embedder is None or embedder.version != model.version:
        embedder = load_embedder(model.name)
    if embedder.version != model.version:
        raise GraphkbError(f"the model {model.name} has changed, or differs on a worker; run the command again")
    return embedder.embed(texts)
