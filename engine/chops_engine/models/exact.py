"""Rebuilds the default encoder's graph so that every CPU computes the same bits.

A quantised network rounds its activations to 8 bits, which turns a difference in the last bit of
a float into a different vector. Such differences come from sums, whose order follows the width
of the CPU's registers, and from `exp` and `erf`, which are approximated. So here

- what is summed is first snapped to a grid, on which float32 adds exactly in any order;
- `exp` and `erf` go from one grid to another, which makes each a table of a few hundred values;
- squares, which no grid holds, are summed in float64;
- the rest is integer arithmetic or single IEEE operations, which the runtime must not fuse.

The weights are those of the download. They have 7 bits, so AVX2's 16-bit sums cannot saturate.
"""

import math
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save

from ..base.arrays import Floats
from .encoder import TABLES

_LAYERS, _HEADS, _DIMS = 6, 12, 384
_HEAD_DIMS = _DIMS // _HEADS
_OPSETS = {"": 17, "com.microsoft": 1}
_IR_VERSION = 8
_MICROSOFT_OPS = ("MatMulIntegerToFloat", "FusedMatMul", "Gelu")
_SMALLEST_EXTERNAL_BYTES = 2**16

# Each grid, as bits after the binary point. A sum is exact while it needs at most 24 bits in all.
_MANTISSA_BITS = 23
_RESIDUAL_BITS = 10
_PROJECTION_BITS = 6
EXP_BITS = 5, 9
GELU_BITS = 7, 8
"""The grids of the argument and of the value."""

Value = str
"""The name of a tensor in the graph."""
Linear = tuple[NDArray[np.int8], Floats, Floats]
"""A layer's quantised matrix, the scale of each column, and the bias."""


def _rounder(bits: int) -> float:
    """A float32 so large that adding it rounds a number to `bits` binary places."""
    return 1.5 * 2.0 ** (_MANTISSA_BITS - bits)


class _Builder:
    def __init__(self, source: onnx.ModelProto) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.tables: dict[Value, NDArray[Any]] = {}
        """Weights that are passed in as inputs, so that sessions share one copy."""
        self._weights = {t.name: numpy_helper.to_array(t) for t in source.graph.initializer}
        self._matrices = {n.name: n.input[1] for n in source.graph.node if len(n.input) > 1}

    def ops(self, kind: str, *inputs: Any, outputs: int, **attributes: Any) -> list[Value]:
        """Add a node. An input that is no `Value` becomes a constant."""
        names = [x if isinstance(x, Value) else self._constant(x) for x in inputs]
        results = [f"{kind}{len(self.nodes)}.{n}" for n in range(outputs)]
        domain = "com.microsoft" if kind in _MICROSOFT_OPS else ""
        self.nodes.append(helper.make_node(kind, names, results, domain=domain, **attributes))
        return results

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> Value:
        return self.ops(kind, *inputs, outputs=1, **attributes)[0]

    def _constant(self, value: Any) -> Value:
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def _table(self, name: str) -> list[NDArray[Any]]:
        parts = ("quantized", "scale", "zero_point")
        return [self._weights[f"embeddings.{name}_embeddings.weight_{part}"] for part in parts]

    def _linear(self, name: str) -> Linear:
        node = name.replace(".", "/").replace("layer/", "layer.")
        matrix = self._matrices[f"/{node}/MatMul_quant"]
        scales = self._weights[matrix.replace("quantized", "scale")]
        return self._weights[matrix], scales, self._weights[f"{name}.bias"]

    def snap(self, x: Value, bits: int, bias: Floats | float = 0.0) -> Value:
        """`x + bias` on a grid."""
        return self.op("Sub", self.op("Add", x, bias + _rounder(bits)), _rounder(bits))

    def dense(self, x: Value, linear: Linear, bits: int, residual: Value | None = None) -> Value:
        matrix, scales, bias = linear
        quantised, scale, zero = self.ops("DynamicQuantizeLinear", x, outputs=3)
        y = self.op("MatMulIntegerToFloat", quantised, matrix, scale, scales, zero)
        return self.snap(self.op("Add", y, residual) if residual else y, bits, bias)

    def layer_norm(self, x: Value, name: str) -> Value:
        mean = self.op("Div", self.op("MatMul", x, np.ones((_DIMS, 1), np.float32)), float(_DIMS))
        centred = self.op("Sub", x, mean)
        norm = self.op("ReduceL2", self.op("Cast", centred, to=TensorProto.DOUBLE), axes=[-1])
        unit = self.op("Div", centred, self.op("Cast", norm, to=TensorProto.FLOAT))
        gain = self._weights[f"{name}.LayerNorm.weight"] * math.sqrt(_DIMS)
        return self.op("Add", self.op("Mul", unit, gain), self._weights[f"{name}.LayerNorm.bias"])

    def embeddings(self, ids: Value) -> Value:
        self.tables["words"], *scaling = self._table("word")
        words = self.op("DequantizeLinear", self.op("Gather", "words", ids), *scaling)
        positions, types = (
            (rows.astype(np.float32) - zero) * scale
            for rows, scale, zero in map(self._table, ("position", "token_type"))
        )
        self.tables["places"] = positions + types[0]
        places = self.op("Slice", "places", [0], self.op("Shape", ids, start=1))
        summed = self.snap(self.op("Add", words, places), _RESIDUAL_BITS)
        return self.layer_norm(summed, "embeddings")

    def attention(self, x: Value, name: str) -> Value:
        (matrix, scales, bias), *others = (
            self._linear(f"{name}.{part}") for part in ("query", "key", "value")
        )
        query = matrix, scales / math.sqrt(_HEAD_DIMS), bias / math.sqrt(_HEAD_DIMS)
        matrix, scales, bias = (np.hstack(parts) for parts in zip(query, *others, strict=True))
        projected = self.dense(x, (matrix, scales, bias), _PROJECTION_BITS)
        heads = self._swap(self.op("Reshape", projected, [0, 0, -1, _HEAD_DIMS]))
        queries, keys, values = self.ops("Split", heads, outputs=3, axis=1)
        logits = self.op("FusedMatMul", queries, keys, transB=1)

        # Softmax: one shift takes off the greatest logit and rounds to the grid.
        rounder = _rounder(EXP_BITS[0])
        shift = self.op("Sub", rounder, self.op("ReduceMax", logits, axes=[-1]))
        shifted = self.op("Sub", self.op("Add", logits, shift), rounder)
        weights = self.snap(self.op("Exp", shifted), EXP_BITS[1])
        total = self.op("ReduceSum", weights, [-1])
        mixed = self.op("Div", self.op("MatMul", weights, values), total)
        return self.op("Reshape", self._swap(mixed), [0, 0, _DIMS])

    def _swap(self, x: Value) -> Value:
        """Exchange the axes of tokens and heads."""
        return self.op("Transpose", x, perm=[0, 2, 1, 3])

    def output(self, x: Value, residual: Value, name: str) -> Value:
        summed = self.dense(x, self._linear(f"{name}.dense"), _RESIDUAL_BITS, residual)
        return self.layer_norm(summed, name)

    def layer(self, x: Value, name: str) -> Value:
        x = self.output(self.attention(x, f"{name}.attention.self"), x, f"{name}.attention.output")
        inner = self.dense(x, self._linear(f"{name}.intermediate.dense"), GELU_BITS[0])
        return self.output(self.snap(self.op("Gelu", inner), GELU_BITS[1]), x, f"{name}.output")


def rebuild(graph: Path, tokenizer: Path, folder: Path) -> None:
    """Write the encoder into `folder`. The matrices lie apart from the graph, to load faster."""
    builder = _Builder(onnx.load(graph))
    states = builder.embeddings("input_ids")
    for number in range(_LAYERS):
        states = builder.layer(states, f"encoder.layer.{number}")
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])]
    inputs += (
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(t.dtype), t.shape)
        for name, t in builder.tables.items()
    )
    model = helper.make_model(
        helper.make_graph(
            builder.nodes,
            "encoder",
            inputs,
            [helper.make_tensor_value_info(states, TensorProto.FLOAT, None)],
            builder.constants,
        ),
        opset_imports=[helper.make_opsetid(*opset) for opset in _OPSETS.items()],
        ir_version=_IR_VERSION,
    )
    onnx.save(
        model,
        folder / "model.onnx",
        save_as_external_data=True,
        location="model.onnx_data",
        size_threshold=_SMALLEST_EXTERNAL_BYTES,
    )
    (folder / TABLES).write_bytes(save(builder.tables))
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
