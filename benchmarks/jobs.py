"""Every public function and command, as code in a size N, with the smaller size to try."""

import contextlib
import io
import pathlib
import tempfile
from fractions import Fraction

import numpy as np
import sympy

import exchangeable as ex
from exchangeable import cli, testing


def hoppe(sizes):
    return [Fraction(weight, sum(sizes) + 1) for weight in (*sizes, 1)]


def counts(size):
    """About `size` observations, with a long tail of rare species."""
    return np.bincount(ex.PitmanYor(5, "1/2").sample(size, 1, seed=size)[0]).tolist()


def observations_file(size):
    path = pathlib.Path(tempfile.mkdtemp()) / "observations.csv"
    labels = ex.Ewens(20).sample(size, 1, seed=size)[0]
    path.write_text("species\n" + "".join(f"sp{label}\n" for label in labels))
    return str(path)


def command(*words):
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        assert cli.run(list(map(str, words))) == 0


NAMES = {name: getattr(ex, name) for name in ex.__all__} | vars(testing) | globals()
NAMES |= {"Symbol": sympy.Symbol}

# Each model, with the size at which its laws are tried: exact answers grow with n.
MODELS = {
    "Ewens('11/7')": 130,
    "Ewens(theta)": 13,
    "PitmanYor('3/2', '2/7')": 70,
    "PitmanYor(theta, sigma)": 4,
    "PitmanYor('3/2', '2/7').numeric()": 130,
    "Johnson(t, alpha)": 4,
    "Laplace(17)": 130,
    "Carnap(9, '5/3')": 70,
    "Gnedin('2/7')": 13,
    "DeMorgan(4, '5/3')": 13,
    "Dirichlet([1, '1/2', 3, 7])": 70,
    "Multinomial(['1/7', '2/7', '4/7'])": 70,
    "Paintbox(['1/3', '1/5', '1/7'])": 13,
    "Mixture([('1/3', Ewens(2)), ('2/3', Laplace(5))])": 70,
    "limit(Johnson(t, 3/t), t, oo)": 70,
    "Rule.proportional(old=n_j - Fraction(1, 3), new=2 + k/3)": 70,
    "Hintikka(3, ['1/2', '1/4', '1/4'], 2)": 13,
    "Gibbs(2**k / sympy.rf(2, n), 0)": 13,
}
QUESTIONS = [
    "predict([N, 3, 1])",
    "eppf([N, 3, 1])",
    "sampling_formula([N, 3, 1])",
    "species(N).items()",
    "species(N).variance()",
    "new_species(N, given=[3, 1]).mean()",
    "species_seen(2, N).pmf(1)",
    "largest_block(N).cdf(N // 3)",
]
MODEL_JOBS = [(f"model = {m}", f"model.{q}", size) for m, size in MODELS.items() for q in QUESTIONS]

DATA = "data = counts(N)"
DRAWS = "model = Ewens(2); draws = model.sample(6, N, seed=1)"
COIN = "p = Symbol('p'); coin = Multinomial([p, 1 - p])"
GAMMA = "prior = Ewens(theta).integrate(theta, theta * sympy.exp(-theta), (0, oo)).numeric(8)"
# The set-up, the timed code, and the smaller size. The larger is ten times it.
SCALING_JOBS = [
    *MODEL_JOBS,
    *(
        (f"model = {m}", "model.sample(37, N, seed=1)", 900)
        for m in MODELS
        if "theta" not in m and "alpha" not in m
    ),
    ("", "Ewens('11/7').numeric().species(N).mean()", 10**8),
    ("", "Ewens('11/7').numeric().species(N).pmf(30)", 10**5),
    ("", "Ewens('11/7').species(N).interval()", 10**8),
    ("", "PitmanYor(40, '3/5').given(n=300, k=90).new_species(N).interval()", 7000),
    ("", "PitmanYor(40, '3/5').numeric().given(n=300, k=90).discovery(N)", 10**8),
    ("", "PitmanYor(1, '1/3').abundances(N, N // 3).mean()", 30),
    ("", "Gnedin('2/7').species(N).median()", 7000),
    ("", "GeneralizedGamma(2, '3/10').species(N).mean()", 30),
    ("", "EPPF(Ewens(2).eppf).predict([N, 3, 1])", 900),
    ("", "Multinomial([0.3, 0.7]).count(0, N).interval()", 10**8),
    ("", "Dirichlet([2.5, 3.5]).numeric(8).count(0, N).cdf(N // 3)", 70_000),
    ("", "Dirichlet([1, 2, 3]).frequencies(N).covariance()", 10**8),
    ("", "Laplace(2).named('HT').given({'H': N, 'T': N // 3}).chance('H').interval()", 900),
    ("", "Ewens(2).species(50).sample(N, seed=1)", 70_000),
    (GAMMA, "prior.species(N).mean()", 10**4),
    (GAMMA, "prior.species(N).interval()", 300),
    (GAMMA, "prior.species_seen(1, N).pmf(3)", 300),
    (GAMMA, "prior.largest_block(N).cdf(N // 2)", 130),
    (GAMMA, "prior.given(n=N, k=30).parameter(theta).median()", 900),
    ("", "Laplace(t).sum_over(t, 1 / t**2, (1, oo)).numeric(8).species(N).mean()", 900),
    ("", "PoissonDirichlet(N).largest().numeric(8).median()", 1),
    ("", "elicit(PitmanYor(theta, '1/4'), N, 30)", 900),
    ("", "stirling(N, 7, '1/3')", 70),
    ("", "expansion(Ewens(theta).species(n).mean(), n, N)", 2),
    ("", "latex(Ewens(theta).species(N).mean())", 7),
    ("", "PitmanYor(2, '1/3').sample(N, seed=1)", 70_000),
    ("", "Ewens(2).sample_permutation(N, seed=1)", 70_000),
    ("", "Dirichlet([1, 2, 3]).sample_sequence(N, seed=1)", 70_000),
    ("", "Rule.from_function(hoppe).sample(N, seed=1)", 300),
    ("", "Rule.proportional(old=n_j + 1, new=1).species(N).items()", 30),
    ("", "Paintbox([Fraction(i, N * N) for i in range(N)]).eppf([3, 2, 1])", 90),
    ("", "Johnson(3, '2/7').sequence_probability([0, 1, 1] * N)", 900),
    ("", "Johnson(3, '2/7').counts_probability([N, 3, 1])", 900),
    ("", "Dirichlet([1, 2]).frequencies(N).items()", 13),
    (COIN, "coin.integrate(p, p, (0, 1)).predict([N, 3])", 90),
    (COIN, "coin.subs(p, '1/3').symmetrized().predict([N, 3])", 900),
    ("", "PoissonDirichlet(theta).power_sum_moment(N, 3)", 13),
    ("", "PoissonDirichlet('3/2').largest().cdf(Fraction(1, N))", 3),
    ("", "PoissonDirichlet(2).sample(5, N, seed=1)", 9000),
    ("", "SetPartition.from_sequence(range(N)).abundances", 70_000),
    ("", "Abundances.from_counts(range(N))", 70_000),
    ("", "bell(N), stirling1(N, 7), stirling2(N, 7), count_integer_partitions(N)", 300),
    ("", "count_set_partitions([N, N, 3])", 3000),
    ("", "Distribution(dict.fromkeys(range(N), Fraction(1, N))).variance()", 900),
    ("", "Real('pi', N).log()", 900),
    ("", "LogSeries(theta, '9/10').expected(N)", 900),
    (DATA, "NegativeBinomialSeries(3, '9/10', '-1/3').numeric().probability(data)", 9000),
    *(
        (DATA, f"{fit}(data).standard_error", 9000)
        for fit in ("fit_ewens", "fit_log_series", "fit_negative_binomial", "fit_pitman_yor")
    ),
    (DATA, "fit_johnson(data, 9000).interval()", 9000),
    (DATA, "good_turing(data), simple_good_turing(data)", 9000),
    (DATA, "good_toulmin(data, 2)", 9000),
    (DATA, "rarefaction(data, digits=10)", 900),
    (DATA, "watterson_test(data, seed=1)", 300),
    (DATA, "slatkin_test(data, seed=1)", 300),
    ("", "good_identity(Ewens(theta), 2, N)", 13),
    ("", "fu_fs(n=N, k=40, theta=3)", 900),
    ("path = observations_file(N)", "read_counts(path)", 70_000),
    ("", "table(lambda a, b: Ewens(b).eppf([a]), range(1, N), [1, theta]).to_latex()", 7),
    ("", "Table(['x'], [[Fraction(1, i + 1)] for i in range(N)], digits=5).to_html()", 900),
    ("", "compare([Ewens(1), Laplace(3)], N, of='species').to_markdown()", 13),
    *(
        (DATA + "; import matplotlib.pyplot", f"plot.{figure}", 900)
        for figure in (
            "rarefaction(data)",
            "rank_abundance(data)",
            "fitted_abundances(fit_ewens(data))",
            "pmf(Ewens(2).numeric().species(N // 10))",
            "paintbox(Paintbox([Fraction(1, N)] * (N // 100)))",
            "kingman(n=N // 100, distances=False)",
        )
    ),
    (DRAWS, "assert_samples_from(draws, model)", 30_000),
    (
        "",
        "assert_identity(Ewens(theta).species(N).mean(), sum(theta/(theta + i) for i in range(N)))",
        7,
    ),
    ("", "command('predict', 'Ewens(theta)', N, 3)", 900),
    ("", "command('table', 'Ewens(2)', N, '--of', 'species')", 30),
    ("", "command('sample', 'Ewens(2)', 20, '--size', N)", 900),
    ("path = observations_file(N)", "command('fit', path)", 70_000),
]
# These visit every partition, so two sizes are given with about ten times as many at the second.
ENUMERATING_JOBS = [
    ("", "sum(1 for _ in set_partitions(N))", 9, 10),
    ("", "set_partition_array(N)", 10, 11),
    ("", "sum(1 for _ in integer_partitions(N))", 31, 43),
    *(("", f"{m}.abundances(N).items()", 13, 21) for m in MODELS),
    *(("", f"verify({m}, N, 'classes')", 7, 14) for m in MODELS),
    ("", "verify(PitmanYor(theta, sigma), N, 'enumerate')", 10, 12),
    ("", "verify(Rule.from_function(hoppe), N)", 9, 12),
    ("", "verify(Law(Ewens(theta).eppf), N)", 6, 8),
    ("", "verify_equal(Carnap(t, t * alpha), Johnson(t, alpha), N)", 13, 21),
    ("", "verify_sequences(SequenceRule(2, lambda s: ['1/3', '2/3']), N)", 7, 10),
    ("", "verify_sequences(SequenceLaw(2, lambda s: Fraction(1, 2 ** len(s))), N)", 7, 10),
    ("", "conditions(Rule.proportional(old=n_j + Symbol('a'), new=Symbol('b') + k), N)", 5, 9),
    ("", "total_variation(Johnson(9, '1/9'), Ewens(1), N)", 13, 21),
    ("", "Ewens(1).posterior(len, N).co_clustering()", 7, 9),
    ("", "Laplace(3).sequences(N).items()", 6, 8),
    ("", "LogSeries(theta, '1/2').given(N).items()", 13, 21),
    ("", "assert_exchangeable(Gnedin(alpha), N), assert_consistent(Gnedin(alpha), N)", 13, 21),
    ("", "assert_same_law(DeMorgan(0), Ewens(1), N)", 13, 21),
    ("", "assert_matches(lambda x: float(Ewens(1).eppf(x)), Ewens(1), N)", 6, 8),
    ("", "assert_stationary(lambda x: {x: 1}, Ewens(1).partitions(N))", 6, 8),
    ("", "command('verify', 'Johnson(t, alpha)', N)", 13, 21),
    ("", "command('kingman', N)", 8, 16),
]
FIXED_JOBS = [
    "prove(Gnedin(alpha))",
    "prove_equal(limit(Johnson(t, theta/t), t, oo), Ewens(theta))",
    "command('prove', 'PitmanYor(theta, sigma)')",
    "closed_form('Sum(binomial(n, j) * rf(theta, j) * rf(alpha, n - j), (j, 0, n))')",
    "recurrence('Sum(binomial(n, j)**2, (j, 0, n))', n)",
    "PitmanYor(theta, sigma).species(n).variance()",
    "Ewens(theta).predict([3, 1])",
    "Johnson(t, alpha).eppf([2, 1])",
    "Laplace(2).predict([9, 0])",
]
JOBS = [
    *((setup, code, size, 10 * size) for setup, code, size in SCALING_JOBS),
    *ENUMERATING_JOBS,
    *(("", code) for code in FIXED_JOBS),
]
