"""Prints, for each call and each model, what a method gives for each input. Uses nothing of mathtree.

python solve.py CALLS.json MODEL [MODEL ...], where a model is a checkpoint or an exported folder
"""

import json
import runpy
import sys
import warnings
from functools import partial
from operator import attrgetter
from pathlib import Path

import torch


def load(path):
    if Path(path).is_dir():
        return runpy.run_path(f"{path}/model.py")["load"](path)
    return torch.jit.load(path, map_location="cpu").eval()


def reading(model, text):
    try:
        return {"tokens": model.tokenize(text), "doubts": model.doubts(text) or None}
    except (AssertionError, torch.jit.Error) as error:
        return {"refusal": str(error)}


def method_of(model, name):
    return partial(reading, model) if name == "reading" else attrgetter(name)(model)


torch.set_num_threads(1)
warnings.simplefilter("ignore")
models = [load(path) for path in sys.argv[2:]]
results = []
with torch.jit.optimized_execution(False):  # which takes longer than these few calls
    for call in json.loads(Path(sys.argv[1]).read_bytes()):
        methods = [method_of(model, call["method"]) for model in models]
        results.append([[method(given) for given in call["inputs"]] for method in methods])
json.dump(results, sys.stdout)
