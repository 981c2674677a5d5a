"""A BERT encoder's safetensors weights as a quantised ONNX graph, so that running it needs no PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_FUSED = "com.microsoft"
_WEIGHT_LEVELS = 63
"""Seven bits, since with eight the sums overflow on processors that lack VNNI."""


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, op: str, inputs: list[Any], attributes: dict[str, Any] | None = None, domain: str = "") -> str:
        """Append a node, and return its output's name. An input is such a name, or an array."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [output], domain=domain, **(attributes or {})))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)


def encoder_graph(folder: Path) -> bytes:
    """Return the ONNX model of the encoder in a folder. It takes the `input_ids` of one text, without padding."""
    config, weights = json.loads((folder / "config.json").read_bytes()), load_file(folder / "model.safetensors")
    graph = _Graph()

    def dense(states: str, name: str) -> str:
        rows, scales = _quantised(weights[f"{name}.weight"], _WEIGHT_LEVELS)
        inputs = [states, rows.T, scales, np.zeros(len(scales), np.int8), weights[f"{name}.bias"]]
        return graph.add("DynamicQuantizeMatMul", inputs, domain=_FUSED)

    def normalised(states: str, skipped: str, name: str) -> str:
        inputs = [graph.add("Add", [states, skipped]), weights[f"{name}.weight"], weights[f"{name}.bias"]]
        return graph.add("LayerNormalization", inputs, {"epsilon": config["layer_norm_eps"]})

    table, scales = _quantised(weights.pop("embeddings.word_embeddings.weight"), 127)
    pieces = graph.add("Cast", [graph.add("Gather", [table, "input_ids"])], {"to": TensorProto.FLOAT})
    pieces = graph.add("Mul", [pieces, graph.add("Gather", [scales[:, None], "input_ids"])])
    places = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    places = graph.add("Slice", [places, np.zeros(1, np.int64), graph.add("Shape", ["input_ids"], {"start": 1})])
    states = normalised(pieces, places, "embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        heads = [dense(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = graph.add("MultiHeadAttention", heads, {"num_heads": config["num_attention_heads"]}, _FUSED)
        attended = dense(attended, f"{layer}.attention.output.dense")
        states = normalised(attended, states, f"{layer}.attention.output.LayerNorm")
        inner = graph.add("Gelu", [dense(states, f"{layer}.intermediate.dense")], domain=_FUSED)
        states = normalised(dense(inner, f"{layer}.output.dense"), states, f"{layer}.output.LayerNorm")
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "pieces"])
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "pieces", config["hidden_size"]])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [ids], [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def _quantised(matrix: NDArray[np.float32], levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and the scale of each row."""
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-12) / levels
    matrix /= scales[:, None]
    return np.rint(matrix, out=matrix).astype(np.int8), scales.astype(np.float32)
