"""What the twins share: the encoder, and gold trees with numbered slots."""

from collections import Counter

import torch
from torch import cat

OPERATORS = 5
RNNS = {"gru": torch.nn.GRU, "lstm": torch.nn.LSTM}
RNN_PARTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")


def affine(weight, bias):
    """The papers' W[a, b, ...]: concatenate, then one matrix."""
    return lambda *inputs: weight @ cat(inputs) + bias


def linear(take, name):
    return affine(take(f"{name}.weight"), take(f"{name}.bias"))


def first_slot(job):
    return OPERATORS + len(job["basis"]["vocabulary"]["constants"])


def template_of(problem):
    """The gold tree in prefix order. The uses of a repeated number take its occurrences in turn."""
    uses, template = Counter(), []
    for tokens in problem["Target"]:
        template.append(tokens[uses[tokens[0]] % len(tokens)])
        uses[tokens[0]] += 1
    return template


class Encoder:
    def __init__(self, job, take):
        self.keys = keys = job["config"]["Encoder"]
        self.embedding = take("encoder.embedding.weight")
        self.rnn = RNNS[keys["Cell"]](keys["Embedding"], keys["Hidden"], keys["Layers"], bidirectional=True)
        self.weights = {
            f"{part}_l{layer}{direction}": take(f"encoder.layer{layer + 1}.{part}{direction}")
            for layer in range(keys["Layers"])
            for direction in ("", "_reverse")
            for part in RNN_PARTS
        }

    def combine(self, forward, backward):
        return {"summed": forward + backward, "joined": cat([forward, backward], dim=-1)}[self.keys["Directions"]]

    def __call__(self, problem):
        """A state for each word, and the final h and c of each layer."""
        x = self.embedding[problem["Words"]]
        if any(problem["Traits"]):
            x = x + torch.stack([self.embedding[rows or []].sum(0) for rows in problem["Traits"]])
        states, final = torch.func.functional_call(self.rnn, self.weights, x, strict=True)
        h, c = final if self.keys["Cell"] == "lstm" else (final, torch.zeros_like(final))
        return self.combine(*states.chunk(2, dim=1)), self.combine(h[::2], h[1::2]), self.combine(c[::2], c[1::2])
