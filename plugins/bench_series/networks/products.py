"""Dense products, by the fastest kernel that torch has for them.

Large float32 products on x86 go to oneDNN, which unlike torch's default, MKL, uses AVX-512 on AMD processors too.
"""

import platform
from typing import Any

import torch
from torch import Tensor

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")
_PRODUCT_FROM, _LINEAR_FROM = 1_500_000, 4_000_000
"""Multiply-adds from which oneDNN repays its set-up, and also the cost of a derivative written in Python."""


def product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """`left @ right + bias`, where no gradient is recorded."""
    if _suits_onednn(left, right.shape[1], _PRODUCT_FROM):
        # The operator that torch.compile emits for a linear layer.
        return torch.ops.mkldnn._linear_pointwise(left, right.T, bias, "none", [], "")
    return left @ right if bias is None else (left @ right).add_(bias)


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear`."""
    if _suits_onednn(rows, len(weight), _LINEAR_FROM):
        return _Linear.apply(rows, weight, bias)
    return torch.nn.functional.linear(rows, weight, bias)


def _suits_onednn(left: Tensor, columns: int, least: int) -> bool:
    return _HAS_ONEDNN and left.numel() * columns >= least and left.is_cpu and left.dtype == torch.float32


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        return product(rows, weight.contiguous().T, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = ctx.saved_tensors
        for_rows, for_weight, for_bias = ctx.needs_input_grad
        flat = gradient.flatten(0, -2)
        return (
            product(gradient, weight.contiguous()) if for_rows else None,
            product(flat.T, rows.flatten(0, -2).contiguous()) if for_weight else None,
            flat.sum(0) if for_bias else None,
        )
