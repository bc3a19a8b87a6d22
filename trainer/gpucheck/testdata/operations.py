"""Prints the value and the gradients of each operation of operations_test.go, from its formula in float64."""

import json
import math
import sys

import torch


def layer_norm(x, weight, bias, epsilon):
    centred = x - x.mean(-1, keepdim=True)
    return centred / (centred.square().mean(-1, keepdim=True) + epsilon).sqrt() * weight + bias


def convolution(x, weight, bias, before, after):
    return torch.conv1d(torch.nn.functional.pad(x.mT, (before, after)), weight).mT + bias


def attention(queries, keys, values, lengths=None, causal=False):
    scores = queries @ keys.mT / math.sqrt(queries.shape[-1])
    count, key = queries.shape[-2], torch.arange(keys.shape[-2])
    if lengths:
        scores = scores.masked_fill(key >= torch.tensor(lengths).view(-1, 1, 1, 1), -math.inf)
    if causal:
        scores = scores.masked_fill(key > key[-count:, None], -math.inf)
    return scores.softmax(-1) @ values


def ragged(scores):
    """The exponential of each listed score, and 0 at padding."""
    return torch.cat([scores.flatten().exp(), scores.new_zeros(1)])[torch.tensor([[4, 0, 2], [1, 5, 5], [2, 3, 5]])]


FORMULAS = {
    "Sub": lambda a, b: a - b,
    "Mul": lambda a, b: a * b,
    "Div": lambda a, b: a / (1 + b * b),
    "Sigmoid": lambda x: 1 / (1 + (-x).exp()),
    "ReLU": lambda x: x.clamp(min=0),
    "GELU": lambda x: x * (1 + (x / math.sqrt(2)).erf()) / 2,
    "Mean": lambda x: x.sum() / x.numel(),
    "MatMul": lambda a, b: a @ b.T,
    "Reshape": lambda x: x.permute(1, 0, 2).reshape(3, -1).softmax(-1),
    "Exp": lambda x: math.e**x,
    "Log": lambda x: (x * x + 0.5).log(),
    "Sqrt": lambda x: (x * x + 2) ** 0.5,
    "Detach": lambda x: x.detach() * x,
    "LogSumExp": lambda x: (100 * x).exp().sum(-1).log(),
    "Floats": lambda x: x[[3, 0]] * x.new_tensor([0.5, -2, 3]) + x.new_tensor([[7], [0.1]]),
    "ragged Softmax": lambda x: ragged(x) / ragged(x).sum(1, keepdim=True),
    "ragged LogSoftmax": lambda x: ragged(x) / ragged(x).sum(1, keepdim=True),
    "ragged LogSumExp": lambda x: ragged(x).sum(1).log(),
    "LogSumExp of padding alone": lambda x: ragged(x) * x[:3].exp(),
    "LayerNorm": lambda x, weight, bias: layer_norm(x, weight, bias, 0.1),
    "nn.LayerNorm": lambda x: layer_norm(x, 1, 0, 1e-5),
    "BatchMatMul": lambda a, b: torch.einsum("bhnk,hkm->bhnm", a, b),
    "Conv1D": lambda x, weight, bias: convolution(x, weight, bias, 1, 1),
    "Conv1D, causal": lambda x, weight: convolution(x, weight, 0, 2, 0),
    "attention": attention,
    "attention, of odd widths": lambda *x: attention(*x, lengths=[5, 2]),
    "attention, masked": lambda *x: attention(*x, lengths=[5, 2]),
    "attention, causal": lambda *x: attention(*x, causal=True),
    "attention, causal and masked": lambda *x: attention(*x, lengths=[5, 2], causal=True),
    "attention, of the last queries": lambda *x: attention(*x, causal=True),
}

results = {}
with open(sys.argv[1]) as file:
    for name, trial in json.load(file).items():
        inputs = [
            torch.tensor(values, dtype=torch.float64).view(shape).requires_grad_()
            for values, shape in zip(trial["Inputs"], trial["Shapes"], strict=True)
        ]
        output = FORMULAS[name](*inputs)
        output.flatten().dot(torch.tensor(trial["Probe"], dtype=torch.float64)).backward()
        tensors = [output, *(x.grad for x in inputs)]
        results[name] = {"Shape": output.shape, "Values": [x.flatten().tolist() for x in tensors]}
print(json.dumps(results))
