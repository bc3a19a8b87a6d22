"""Reads a file with the safetensors package, holds its tensors to a TorchScript file's, and prints its metadata."""

import json
import sys

import torch
from safetensors import safe_open

load = getattr(torch.jit, "load", None) or torch.jit._serialization.load  # PyTorch 2.16 has only the second
with safe_open(sys.argv[1], framework="pt") as file:
    weights = {name: file.get_tensor(name) for name in file.keys()}
    torch.testing.assert_close(weights, dict(load(sys.argv[2]).state_dict()), rtol=0, atol=0)
    json.dump(file.metadata(), sys.stdout)
