"""Tables of functions, of several models, and of a model's laws."""

import pytest
import sympy
from sympy import Rational

import exchangeable as ex
from exchangeable import theta


def test_a_grid_is_headed_by_the_functions_parameters():
    table = ex.table(lambda n, theta: theta / (n + theta), [1, 2], [Rational(1, 2), sympy.S(2)])
    assert table.to_csv() == "n,theta = 1/2,theta = 2\n1,1/3,2/3\n2,1/5,1/2\n"
    assert r"$n$ & $\theta = 1/2$ & $\theta = 2$" in table.to_latex()


def test_a_grid_rounds_its_values_and_not_its_margins():
    table = ex.table(lambda x: {"half": x / 2}, rows={"my share": [Rational(1, 3)]}, digits=2)
    assert table.to_csv() == "my share,half\n1/3,0.17\n"


def test_a_grid_factors_its_formulas():
    [(_, cell)] = ex.table(lambda n: 1 - theta / (theta + n), [3])
    assert cell == 3 / (theta + 3)


def test_a_grid_of_a_builtin():
    assert ex.table(max, [1, 5], [3]).rows == ((1, 3), (5, 5))


def test_an_error_names_its_cell():
    with pytest.raises(ZeroDivisionError) as error:
        ex.table(lambda a, b: a // b, [7], [1, 0])
    assert error.value.__notes__ == ["while tabulating f(7, 0)"]


def test_an_absurd_grid_is_refused():
    for rows, columns in ((range(10**30), None), (range(10**5), range(10**5))):
        with pytest.raises(ex.TooLarge):
            ex.table(max, rows, columns)


def test_compare_gives_zero_to_what_a_model_cannot_produce():
    table = ex.compare([ex.Laplace(2), ex.Ewens(theta)], 3)
    rows = {a.counts: (laplace, ewens) for a, laplace, ewens in table}
    scale = (theta + 1) * (theta + 2)
    assert rows == {
        (3,): (Rational(1, 2), 2 / scale),
        (2, 1): (Rational(1, 2), 3 * theta / scale),
        (1, 1, 1): (0, theta**2 / scale),
    }
    assert "θ" in table.columns[2]


def test_compare_another_law_under_given_names():
    table = ex.compare({"a_1": ex.Ewens(1), "b": ex.Ewens(2).numeric()}, 2, "species", digits=2)
    assert table.to_csv().splitlines()[1:] == ["1,0.50,0.33", "2,0.50,0.67"]
    assert table.columns[1:] == ("a_1", "b")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ex.compare([], 3), "models must list"),
        (lambda: ex.compare(ex.Ewens(1), 3), "models must be a list"),
        (lambda: ex.compare([ex.Ewens(1)], 3, of="sample"), "of must be one of"),
        (lambda: ex.table(3, [1]), "f must be a function"),
        (lambda: ex.table(abs, {"a": [1], "b": [2]}), "rows takes one name"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_over_the_rising_factorial_the_species_law_is_stirlings_numbers():
    table = ex.Ewens(theta).species(4).table(shared_denominator=sympy.rf(theta, 4), rising=True)
    assert table.to_csv().splitlines()[1:] == [
        "1,6*theta",
        "2,11*theta**2",
        "3,6*theta**3",
        "4,theta**4",
    ]


@pytest.mark.parametrize("of", ["frequencies", "sequences"])
def test_compare_matches_categories_by_label(of):
    coin = ex.Dirichlet([1, 2])
    found = ex.compare([coin, coin.named("HT"), coin.named("TH")], 1, of=of)
    assert [[3 * p for p in row[1:]] for row in found.rows] == [[1, 1, 2], [2, 2, 1]]
    assert "H" in str(found)
    with pytest.raises(ValueError, match="same labels"):
        ex.compare([coin.named("HT"), coin.named("ab")], 1, of=of)


def test_compare_predictions_of_new_species():
    models = [ex.Ewens(theta).given(n=5, k=2) for theta in (1, 5)]
    found = ex.compare(models, 1, of="new_species")
    assert [6 * p for p in found.rows[1][1:]] == [1, 3]
