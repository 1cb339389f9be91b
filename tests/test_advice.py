"""A refusal never advises the call just made, and following its advice leads to an answer."""

import re
from fractions import Fraction as F
from math import factorial, prod

import pytest
import sympy

import exchangeable as ex
from exchangeable import k, n, n_j, sigma, theta


def ewens(sizes):
    return F(prod(factorial(size - 1) for size in sizes), factorial(sum(sizes)))


FAMILIES = {
    "Ewens": ex.Ewens("7/3"),
    "in symbols": ex.PitmanYor(theta, sigma),
    "Gnedin": ex.Gnedin("1/3"),
    "DeMorgan": ex.DeMorgan(3, "1/2"),
    "Paintbox": ex.Paintbox(["1/2", "1/5", "1/7"]),
    "Mixture": ex.Mixture([("1/2", ex.Ewens("1/2")), ("1/2", ex.Laplace(3))]),
    "given": ex.PitmanYor(1, "1/3").given([3, 1]),
}
OWN = {
    "Rule": ex.Rule.proportional(old=n_j**2, new=1),
    "Gibbs": ex.Gibbs((1 / sympy.factorial(n) + 2**k / sympy.rf(2, n)) / 2, 0),
    "EPPF": ex.EPPF(ewens),
    "Law": ex.Law(lambda partition: ewens(partition.sizes)),
}
QUESTIONS = [
    "model.sampling_formula([N, N])",
    "model.sample(N)",
    "model.partitions(N).items()",
    "model.abundances(N).items()",
    "model.abundances(N).pmf([N - 1, 1])",
    "model.species(N).items()",
    "model.species(N).mean()",
    "model.species(N).pmf(2)",
    "model.species_seen(2, N).pmf(1)",
    "model.largest_block(N).mean()",
]
# What each piece of advice does to the question.
ADVICE = {
    r"model\.numeric\(\)": lambda x: x.replace("model.", "model.numeric(10).", 1),
    r"\.mean\(\)": lambda x: re.sub(r"\.\w+\([^()]*\)$", ".mean()", x),
    r"\.pmf\(x\)": lambda x: x.replace(".items()", ".pmf(outcome)"),
    r"sample\(n\)": lambda x: "model.sample(N)",
    r"smaller|fewer|batches": lambda x: x.replace("N", "4"),
}


def with_values(model):
    return model.subs(theta="7/3", sigma="1/3") if model.free_symbols else model


def answer(model, question, size):
    whole = ex.SetPartition([range(1, size + 1)])
    outcome = whole if "partitions" in question else [size] if "abundances" in question else 2
    return eval(question, {"model": model, "N": size, "outcome": outcome})


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("name", FAMILIES | OWN)
def test_advice_leads_to_an_answer(name, question, monkeypatch):
    for limit, value in {"digits": 4000, "memory": 300_000, "steps": 30_000}.items():
        monkeypatch.setattr(ex.limits, limit, value)
    pending, asked = [((FAMILIES | OWN)[name], question)], set()
    for model, call in pending:
        model = with_values(model) if "sample" in call or "numeric" in call else model
        asked.add(call)
        try:
            answer(model, call, 1500)
            return
        except ex.TooLarge as refusal:
            advice = re.split(r"is [\d,]+\. ", str(refusal))[-1]
        assert name in OWN or "named family" not in advice
        assert not ("numeric" in call and "numeric()" in advice)
        if model.free_symbols and "values" in advice:
            pending.append((with_values(model), call))
        for pattern, follow in ADVICE.items():
            if re.search(pattern, advice):
                assert follow(call) != call, advice
                pending += [(model, follow(call))] * (follow(call) not in asked)
    pytest.fail(f"no answer after {asked}: {advice}")
