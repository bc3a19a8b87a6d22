"""The deductive decoder (after Jie et al., 2022), one pair and one operation at a time."""

import torch
from common import OPERATORS, RNN_PARTS, affine, linear, template_of, under
from encoders import encoder
from stack import additive
from torch import cat

ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, ITSELF = range(6)
OPERATIONS = [*((y, False) for y in range(6)), (SUBTRACT, True), (DIVIDE, True), (POWER, True)]


def derive(accepted, template, leaves):
    """The steps, as (operator, lefts, rights), and each node's step. An operand's first place is the one to take."""
    steps, keys, step_of, nodes = [], [], [0] * len(template), iter(range(len(template)))

    def subtree():
        node = next(nodes)
        y = template[node]
        if y >= OPERATORS:
            return node, [token - OPERATORS for token in [y, *accepted[node]]]
        (left, lefts), (right, rights) = subtree(), subtree()
        operands = [min(lefts), min(rights)]
        key = (y, sorted(operands) if y in (ADD, MULTIPLY) else operands)
        if key not in keys:
            keys.append(key)
            steps.append((y, lefts, rights))
        for user in [node, *(child for child in (left, right) if template[child] >= OPERATORS)]:
            step_of[user] = keys.index(key)
        return node, [leaves + keys.index(key)]

    _, places = subtree()
    return steps or [(ITSELF, places, places)], step_of


def choice(y, left, right, stop):
    return min(left, right), max(left, right), y, left > right and y in (SUBTRACT, DIVIDE, POWER), stop


class Deductive:
    def __init__(self, job, take):
        self.smoothing, self.encoder = job["config"]["Decoder"]["Deductive"]["LabelSmoothing"], encoder(job, take)
        take = under(take, "decoder")
        self.constants, self.operators = take("constants.weight"), take("operators.weight")
        self.attend, self.update = additive(under(take, "attention")), [take(f"update.{part}") for part in RNN_PARTS]
        blocks = ("first", "second", "product", "goal")
        self.pair = affine(cat([take(f"{b}.weight") for b in blocks], 1), sum(take(f"{b}.bias") for b in blocks))
        self.output, self.result = linear(take, "output"), linear(take, "result")

    def follow(self, problem, accepted, template):
        """Each step's loss and attention, and each node's step."""
        text, finals, _ = self.encoder(problem)
        pool, h = [*self.constants, *text[problem["Numbers"] or []]], finals[-1]
        steps, step_of = derive(accepted, template, len(pool))
        losses, attention = [], []
        for t, (y, lefts, rights) in enumerate(steps):
            attention.append(self.attend(h, text).softmax(0))
            choices, scores = [], []
            for i, first in enumerate(pool):
                for j, second in list(enumerate(pool))[i:]:
                    scores.append(self.output(self.pair(first, second, first * second, h, attention[-1] @ text).relu()))
                    choices += [(i, j, *operation, stop) for operation in OPERATIONS for stop in (False, True)]
            scores, stop = cat(scores).log_softmax(0), t == len(steps) - 1
            pairs = [(left, right) for left in lefts for right in rights if y != ITSELF or left == right]
            best = max(scores[choices.index(choice(y, left, right, stop))] for left, right in pairs)
            losses.append(-(1 - self.smoothing) * best - self.smoothing * scores.mean())
            if not stop:
                places = (lefts[0], rights[0])
                left, right = (pool[place] for place in (sorted(places) if y in (ADD, MULTIPLY) else places))
                value, gate = self.result(left, right, left * right, self.operators[y]).chunk(2)
                e = value.tanh() * gate.sigmoid()
                *pool, h = (torch.gru_cell(e[None], q[None], *self.update)[0] for q in [*pool, h])
                pool.append(e)
        return losses, attention, step_of

    def losses(self, problem):
        return self.follow(problem, problem["Target"], template_of(problem))[0]

    def attention(self, problem, template):
        _, attention, step_of = self.follow(problem, [[token] for token in template], template)
        return [attention[step] for step in step_of]
