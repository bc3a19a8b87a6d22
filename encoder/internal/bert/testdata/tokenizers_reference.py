"""Answers one request of the Go tests, named by the first argument. Its input and its output are JSON."""

import csv
import json
import os
import sys
from pathlib import Path

TEXT_FIELDS = "original_text segmented_text new_split sQuestion question Body Question".split()


def download(model):
    """The folder of a model's tokenizer, or nothing if it is out of reach."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        for name in ("config.json", "tokenizer_config.json", "tokenizer.json"):
            path = try_to_load_from_cache(model, name) or hf_hub_download(model, name)
    except Exception as error:
        return {"Problem": repr(error)}
    return {"Folder": os.path.dirname(path)}


def records(path):
    content = path.read_text(encoding="utf-8")
    if path.suffix == ".csv":
        yield from csv.DictReader(content.splitlines(keepends=True))
        return
    decoder, end = json.JSONDecoder(), 0
    while (start := content.find("{", end)) >= 0:  # objects in a list, one a line, or one after another
        record, end = decoder.raw_decode(content, start)
        yield record


def texts(paths):
    """The distinct texts of data files, as they are written there."""
    found = (record.get(field) for path in paths for record in records(Path(path)) for field in TEXT_FIELDS)
    return sorted({text for text in found if isinstance(text, str)})


def encode(tokenizer, texts):
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # as the text that they are
    return [tokenizer.encode_batch_fast([text], add_special_tokens=False)[0].ids for text in texts]


def tokenizers(request):
    from tokenizers import Tokenizer

    return encode(Tokenizer.from_file(request["Path"] + "/tokenizer.json"), request["Texts"])


def transformers(requests):
    """For each folder, the ids of the four special tokens and the size, then those of each text."""
    from transformers import AutoTokenizer

    answers = []
    for request in requests:
        t = AutoTokenizer.from_pretrained(request["Path"])
        specials = [t.cls_token_id, t.sep_token_id, t.unk_token_id, t.mask_token_id, max(t.get_vocab().values()) + 1]
        answers.append([specials, *encode(t.backend_tokenizer, request["Texts"])])
    return answers


def script(requests):
    import torch

    modules = [torch.jit.load(request["Path"]) for request in requests]
    return [[module.word(word) for word in r["Texts"]] for module, r in zip(modules, requests, strict=True)]


print(json.dumps(globals()[sys.argv[1]](json.load(sys.stdin.buffer))))
