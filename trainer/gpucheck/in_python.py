"""Given RUN and DEVICE, prints the run's count of test problems, and on how many stock PyTorch predicts otherwise."""

import json
import sys
from pathlib import Path

import torch

# Either would round otherwise than the run did, and so raise a false alarm.
torch.backends.cudnn.allow_tf32 = False
torch._C._set_graph_executor_optimize(False)  # and with it the fuser

run, device = Path(sys.argv[1]), sys.argv[2]
load = getattr(torch.jit, "load", None) or torch.jit._serialization.load  # PyTorch 2.16 has only the second
model = load(str(run / "best.pt"), map_location=device)
outcomes = [json.loads(line) for line in (run / "predictions.jsonl").read_text(encoding="utf-8").splitlines()]
solved = model.solve_all([[" ".join(outcome["tokens"])] for outcome in outcomes])
differing = sum(prefix != (outcome["prefix"] or []) for prefix, outcome in zip(solved, outcomes, strict=True))
print(len(outcomes), differing)
