"""The encoders. Each gives a state for each word, and the final h and c of each layer."""

import torch
from common import RNN_PARTS, linear, rows, under
from stacks import STACKS, stack
from torch import cat

RNNS = {"gru": torch.nn.GRU, "lstm": torch.nn.LSTM}


def encoder(job, take):
    keys = job["config"]["Encoder"]
    read = {"rnn": recurrent, "pretrained": pretrained}.get(keys["Name"], stacked)(keys, take)
    graphs = [graph for name, graph in GRAPHS.items() if keys["Graph"][name]]
    return under_graphs(read, graphs, take) if graphs else read


def embeddings(take):
    table = take("encoder.embedding.weight")

    def embed(problem):
        x = table[problem["Words"]]
        if problem["Traits"]:
            x = x + torch.stack([table[traits or []].sum(0) for traits in problem["Traits"]])
        return x

    return embed


def layers(keys, take):
    weights = {
        f"{part}_l{layer}{direction}": take(f"encoder.layer{layer + 1}.{part}{direction}")
        for layer in range(keys["Layers"])
        for direction in ("", "_reverse")
        for part in RNN_PARTS
    }
    rnn = RNNS[keys["Cell"]](weights["weight_ih_l0"].size(1), keys["Hidden"], keys["Layers"], bidirectional=True)

    def combine(forward, backward):
        return {"summed": forward + backward, "joined": cat([forward, backward], dim=-1)}[keys["Directions"]]

    def recur(x):
        states, final = torch.func.functional_call(rnn, weights, x, strict=True)
        h, c = final if keys["Cell"] == "lstm" else (final, torch.zeros_like(final))
        return combine(*states.chunk(2, dim=1)), combine(h[::2], h[1::2]), combine(c[::2], c[1::2])

    return recur


def recurrent(keys, take):
    embed, recur = embeddings(take), layers(keys, take)
    return lambda problem: recur(embed(problem))


def stacked(keys, take):
    embed, run = (
        embeddings(take),
        stack(keys["Name"], keys[STACKS[keys["Name"]]], keys["Layers"], under(take, "encoder")),
    )

    def read(problem):
        states = run(embed(problem), None)
        return states, states.mean(0, keepdim=True), torch.zeros_like(states[:1])

    return read


def pretrained(keys, take):
    """Over a frozen model. Hugging Face's own code cuts the text, finds each word's first piece, and reads."""
    from transformers import AutoModel, AutoTokenizer

    own = keys["Pretrained"]
    tokenizer = AutoTokenizer.from_pretrained(own["Model"], add_prefix_space=True)
    model = AutoModel.from_pretrained(own["Model"], dtype=torch.float64, add_pooling_layer=False).requires_grad_(False)
    embed = embeddings(take) if own["OwnWords"] else None
    if own["Recurrent"]:
        recur = layers(keys, take)
    else:
        project, summarise = linear(take, "encoder.projection"), linear(take, "encoder.summary")

    def read(problem):
        words = [word.lower() if own["LowerCase"] else word for word in problem["Tokens"]]
        for position in (problem["Numbers"] or []) if own["Numbers"] == "mask" else []:
            words[position] = tokenizer.mask_token
        pieces = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        states = model(**pieces).last_hidden_state[0]
        x = states[[pieces.word_to_tokens(word).start for word in range(len(words))]]
        if embed:
            x = cat([x, embed(problem)], dim=1)
        if own["Recurrent"]:
            return recur(x)
        summary = summarise(states[0])[None]
        return torch.stack([project(row) for row in x]), summary, torch.zeros_like(summary)

    return read


def cells(problem):
    tokens, numbers = problem["Tokens"], problem["Numbers"] or []
    around = [n + step for n in numbers for step in (-1, 0, 1)]
    group = {*around, *range(len(tokens))[-4:-1]} & set(range(len(tokens)))
    words = group - set(numbers)
    near = [(n, word) for n in numbers for word in words if abs(n - word) < 4]
    same = [(a, b) for a in words for b in words if tokens[a].lower() == tokens[b].lower()]
    return near + [(word, n) for n, word in near] + same + [(a, b) for a in numbers for b in numbers]


def comparisons(problem):
    values = dict(zip(problem["Numbers"] or [], problem["Values"] or [], strict=True))
    return [(a, b) for a in values for b in values if values[a] >= values[b]]


def complete(problem):
    positions = range(len(problem["Tokens"]))
    return [(a, b) for a in positions for b in positions]


GRAPHS = {"Cells": cells, "Comparisons": comparisons, "Complete": complete}


def under_graphs(read, graphs, take):
    """Graph2Tree's block, on dense matrices. The final states are taken before it."""
    take = under(take, "graph")
    heads = [(rows(take, f"head{k}.first"), rows(take, f"head{k}.second")) for k in (1, 2, 3, 4)]
    owners = {1: (0, 0, 0, 0), 2: (0, 0, 1, 1), 3: (0, 0, 1, 2)}[len(graphs)]
    gain, shift = take("norm.weight"), take("norm.bias")
    expand, contract = rows(take, "expand"), rows(take, "contract")

    def block(problem):
        h, *finals = read(problem)
        outputs = []
        for (first, second), owner in zip(heads, owners, strict=True):
            a = torch.eye(len(h))
            for edge in graphs[owner](problem):
                a[edge] = 1
            outputs.append(second(a @ first(a @ h).relu()))
        z = h + torch.layer_norm(cat(outputs, dim=1), gain.shape, gain, shift, eps=1e-6)
        return z + contract(expand(z).relu()), *finals

    return block
