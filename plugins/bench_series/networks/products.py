"""Dense products, by the fastest kernel that torch has for them."""

import platform
from typing import Any

import torch
from torch import Tensor

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")
_ONEDNN_FROM = 4_000_000
"""Multiply-adds from which oneDNN repays its set-up."""


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear`. Large float32 products go to oneDNN, which unlike MKL uses AVX-512 on AMD too."""
    large = rows.numel() * len(weight) >= _ONEDNN_FROM
    if _HAS_ONEDNN and large and rows.is_cpu and rows.dtype == torch.float32:
        return _OneDnnLinear.apply(rows, weight, bias)
    return torch.nn.functional.linear(rows, weight, bias)


def _product(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    # The operator that torch.compile emits for a linear layer. It has no derivative of its own.
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")


class _OneDnnLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        return _product(rows, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = ctx.saved_tensors
        for_rows, for_weight, for_bias = ctx.needs_input_grad
        flat = gradient.flatten(0, -2)
        return (
            _product(gradient, weight.T) if for_rows else None,
            _product(flat.T, rows.flatten(0, -2).T) if for_weight else None,
            flat.sum(0) if for_bias else None,
        )
