"""The optimisers in plain PyTorch and float64. Prints the weights after the job's steps.

python twin.py JOB.json
"""

import json
import math
import sys
from pathlib import Path

import torch


def orthogonalised(block):
    """Newton-Schulz is a polynomial of the singular values, so here it is applied to them."""
    u, s, vh = torch.linalg.svd(block / block.norm(), full_matrices=False)
    for _ in range(5):
        s = 3.4445 * s - 4.7750 * s**3 + 2.0315 * s**5
    return u * s @ vh


def muon_step(weight, momentum, rate, keys):
    momentum.mul_(0.95).add_(weight.grad)
    height = math.ceil(len(weight) / math.ceil(len(weight) / keys["Muon"]["BlockRows"]))
    blocks = (weight.grad + 0.95 * momentum).split(height)
    direction = torch.cat([orthogonalised(block) for block in blocks]) * max(1, height / weight.size(1)) ** 0.5
    weight.data = weight.data * (1 - rate * keys["WeightDecay"]) - rate * direction


job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
keys, muon = job["config"], job["config"]["Optimiser"] == "muon"
torch.set_default_dtype(torch.float64)
weights = {name: torch.tensor(w["First"]).view(w["Shape"]).requires_grad_() for name, w in job["weights"].items()}
kinds = {name: w["Kind"] if muon else "rest" for name, w in job["weights"].items()}
rates = {"rest": keys["LearningRate"], "embedding": keys["Muon"]["EmbeddingRate"]}
groups = [{"params": [weights[name]], "base": rates[kind]} for name, kind in kinds.items() if kind != "matrix"]
adam = (torch.optim.AdamW if muon else torch.optim.Adam)(groups, weight_decay=keys["WeightDecay"])
momenta = {name: torch.zeros_like(weights[name]) for name, kind in kinds.items() if kind == "matrix"}

for step, schedule in enumerate(job["schedule"]):
    for name, weight in weights.items():
        weight.grad = torch.tensor(job["weights"][name]["Gradients"][step]).view_as(weight)
    if keys["ClipNorm"] > 0:
        torch.nn.utils.clip_grad_norm_(weights.values(), keys["ClipNorm"])
    for group in adam.param_groups:
        group["lr"] = schedule * group["base"]
    adam.step()
    for name, momentum in momenta.items():
        muon_step(weights[name], momentum, schedule * keys["Muon"]["MatrixRate"], keys)
json.dump({name: weight.flatten().tolist() for name, weight in weights.items()}, sys.stdout)
