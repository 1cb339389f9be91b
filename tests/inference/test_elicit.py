import pytest
import sympy

import exchangeable as ex
from exchangeable import alpha, elicit, sigma, theta

p = sympy.Symbol("p")


def test_a_published_value():
    assert repr(elicit(ex.PitmanYor(theta, "1/4"), 100, 10, digits=12)) == "1.00448136754"


@pytest.mark.parametrize(
    ("model", "value"),
    [
        (ex.Ewens(theta), "1/10**20"),
        (ex.Ewens(theta), 10**15),
        (ex.PitmanYor(1, sigma), "999/1000"),
        (ex.PitmanYor(p, "1/4"), "-249/1000"),
        (ex.PitmanYor(p, "1/4"), 0),
        (ex.Johnson(5, alpha), "2/3"),
        (ex.Gnedin(p), "1/7"),
        (ex.Rule(old=ex.n_j / (ex.n + p), new=p / (ex.n + p)), 3),
        (ex.Mixture([(p, ex.Ewens(1)), (1 - p, ex.Laplace(2))]), "999/1000"),
    ],
)
def test_it_inverts_the_mean(model, value):
    [symbol] = model.free_symbols
    found = elicit(model, 20, model.subs(symbol, value).species(20).mean(), digits=10)
    assert sympy.S(value) in found
    assert found.upper - found.lower < max(abs(sympy.S(value)), 1e-30) / 10**10


@pytest.mark.parametrize(
    ("model", "species", "message"),
    [
        (ex.Ewens(theta), 10, "from 1 to 10,"),
        (ex.Ewens(theta), "1/2", "from 1 to 10,"),
        (ex.Johnson(2, alpha), 2, "from 1 to 1.9980469"),
        (ex.Multinomial([p, 1 - p]), 1.5, "several values of p"),
        # The peak, 3 - 3 (2/3)^10, and both roots beside it lie between points of the grid.
        (ex.Multinomial([p / 2, p / 2, 1 - p]), 3, "from 1 to 2.9479754,"),
        (ex.Multinomial([p / 2, p / 2, 1 - p]), 2.9479, "several values of p"),
        (ex.Ewens(1 + (p - 3) ** 2), 2, "from 2.9289683 to 10,"),
        (ex.Ewens((p - 1) * (p - 2)), 2, "among 0.675575, 2.32442"),
        (ex.PitmanYor(theta, "1/2"), 2, "no positive theta"),
        (ex.Ewens(theta).given(n=30, k=4), 3, "n and k do not determine"),
        (ex.PitmanYor(theta, sigma), 3, "one symbol"),
        (ex.Ewens(1), 3, "has none"),
        (ex.Laplace(ex.t), 3, "whole number"),
        (ex.Ewens(theta), p, "species must be a number"),
    ],
)
def test_refusals(model, species, message):
    with pytest.raises(ValueError, match=message):
        elicit(model, 10, species)
