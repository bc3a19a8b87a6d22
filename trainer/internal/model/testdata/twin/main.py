"""Plain PyTorch twins of the models: the reference that the Go code must match.

    python main.py DIR [DIR ...]

Each DIR holds job.json and weights/NAME. The twin takes one Adam step a batch, and writes the first
batch's gradients to gradients/NAME, that batch's attention to attention.json, and every batch's loss
to losses.json. Tensor files are raw little-endian float32, row-major.

They are slow on purpose, so that they share no trick with the Go models: one problem at a time, in
float64, with torch.nn's own recurrent layers.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import torch
from deductive import Deductive
from gts import GTS
from parallel import Parallel
from recurrent import Seq2Tree, Sequence
from stack import StackMachine
from template import TemplateClassifier
from trnn import TRNN

MODELS = {
    "gts": GTS,
    "seq2tree": Seq2Tree,
    "sequence": Sequence,
    "transformer": Parallel,
    "convs2s": Parallel,
    "t-rnn": TRNN,
    "stack": StackMachine,
    "deductive": Deductive,
    "template": TemplateClassifier,
}


def read_weights(folder, shapes):
    if mismatched := {path.name for path in folder.iterdir()} ^ set(shapes):
        sys.exit(f"{folder} and the job's shapes disagree about {', '.join(sorted(mismatched))}")
    return {
        name: torch.from_numpy(np.fromfile(folder / name, "<f4").reshape(shape)).double().requires_grad_()
        for name, shape in shapes.items()
    }


def write_gradients(folder, stored):
    folder.mkdir(exist_ok=True)
    for name, tensor in stored.items():
        tensor.grad.numpy().astype("<f4").tofile(folder / name)


@torch.no_grad()
def write_attention(path, model, batch):
    """Along each gold tree, with the last occurrence of a repeated number."""
    trees = [model.attention(problem, [tokens[-1] for tokens in problem["Target"]]) for problem in batch]
    path.write_text(json.dumps([[node.tolist() for node in tree] for tree in trees]), encoding="utf-8")


def build(job, stored):
    unused = dict(stored)
    model = MODELS[job["config"]["Decoder"]["Name"]](job, unused.pop)
    if unused:
        sys.exit(f"the twin has no use for {', '.join(unused)}")
    return model


def train(folder):
    job = json.loads((folder / "job.json").read_text(encoding="utf-8"))
    stored = read_weights(folder / "weights", job["shapes"])
    adam = torch.optim.Adam(stored.values(), lr=job["learning_rate"], weight_decay=job["weight_decay"])
    losses = []
    for step, batch in enumerate(job["batches"]):
        # Adam skips a tensor without a gradient, but one that the batch leaves unused must still decay.
        for tensor in stored.values():
            tensor.grad = torch.zeros_like(tensor)
        model = build(job, stored)  # joined matrices are copies, which each step makes stale
        loss = torch.stack([term for problem in batch for term in model.losses(problem)]).mean()
        loss.backward()
        if step == 0:
            write_gradients(folder / "gradients", stored)
            write_attention(folder / "attention.json", model, batch)
        adam.step()
        losses.append(loss.item())
    (folder / "losses.json").write_text(json.dumps(losses), encoding="utf-8")


torch.set_default_dtype(torch.float64)
torch.set_num_threads(1)

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(train, map(Path, sys.argv[1:])))
