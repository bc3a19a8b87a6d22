"""Tries a model's methods as a user would call them: python methods.py CHECKPOINT FOLDER"""

import math
import runpy
import sys
import warnings

import torch

TEXT = "Mia has 17 apples. She buys eight more."
TOKENS = ["Mia", "has", "17", "apples", ".", "She", "buys", "8", "more", "."]


def warned(method, given):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return method(given), " ".join(str(warning.message) for warning in caught)


def refusal(method, given):
    try:
        return f"no refusal, but {method(given)}"
    except (AssertionError, torch.jit.Error) as error:
        return str(error)


for model in torch.jit.load(sys.argv[1]), runpy.run_path(sys.argv[2] + "/model.py")["load"](sys.argv[2]):
    assert isinstance(model, torch.nn.Module) and "encoder.embedding.weight" in model.state_dict()
    best = model.solve(TOKENS)
    assert len(best) > 1 and warned(model.solve, TEXT) == (best, "")
    assert model.solve(tuple(TOKENS)) == model.solve([" ".join(TOKENS)]) == best
    assert model.answer(TEXT) == (model.infix(best), model.evaluate(best))
    assert model.significant(["7", "+", "8"]) == model.significant("7+8") == [True, True]

    for method in model.solve, model.answer, model.alternatives:
        assert "value of 12 500 in the text 'Mia has" in warned(method, "Mia has 12 500 eggs and 4 hens.")[1]
        assert "the text has '2 hours 30 minutes'" in refusal(method, "Mia walks 2 hours 30 minutes at 4 mph.")
    (infix, value), said = warned(model.answer, "How many?")
    assert infix == "" and math.isnan(value) and "has no number" in said
    found, said = warned(model.solve_all, [TEXT, "none", TOKENS, "1.200 and 4"])
    assert found[:3] == [best, [], best] and "text 1 'none' has no" in said and "1.200 in text 3" in said
    assert model.solve_all([]) == []
    many = [f"Mia has {n} apples. She buys {n + 1} more." if n % 50 else "none" for n in range(140)]
    assert warned(model.solve_all, many)[0] == [warned(model.solve, text)[0] for text in many]
    assert [len(batch) for batch in model.batches([TOKENS] * 130 + [TOKENS * 200] * 6)] == [128, 6, 2]

    assert not any(math.isfinite(model.evaluate(e)) for e in [["/", "1", "0"], ["^", "(-4)", "0.5"], ["^", "9", "999"]])
    assert "a list of texts" in refusal(model.solve_all, TEXT)
    assert "the text is empty" in refusal(model.solve, " ")
    assert "text 1 is empty" in refusal(model.solve_all, [TEXT, ""])
    assert "text 2 has '5²'" in refusal(model.solve_all, [TEXT, TOKENS, "5² and 3"]) and model.doubts("5²") == ["5²"]
    assert "text 1 has more than 100 numbers" in refusal(model.solve_all, [TEXT, "1 " * 101])
    assert "100 numbers" in refusal(model.solve, ["17"] * 101)
    assert "15000 characters" in refusal(model.solve, "苹" * 50000)
    assert "2000 tokens" in refusal(model.solve, "苹" * 2001)
    assert "solve_all takes several" in warned(model.solve, [TEXT, TEXT])[1]
    assert "300 digits" in refusal(model.solve, "9" * 2000) and "2000 tokens" in refusal(model.solve, "1 . " * 1001)

# No shipped script gives torch.gru sequences that are not packed, but a user's may.
network, x, h = torch.nn.GRU(3, 4, batch_first=True), torch.randn(2, 5, 3), torch.randn(1, 2, 4)
gru = runpy.run_path(sys.argv[2] + "/model.py")["gru"]
torch.testing.assert_close(gru(x, h, list(network.parameters()), True, 1, 0.0, False, False, True), network(x, h))
