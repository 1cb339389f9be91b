"""Every figure in McCullagh (2016), "Two early contributions to the Ewens saga", recomputed.

The inputs are the totals that the paper prints for Williams's moths. In the text we worked from,
three figures are off by one in their last digit. The rest are the correctly rounded values.
"""

from decimal import Decimal

import exchangeable as ex

N, SPECIES = 15609, 240
N_1933, SPECIES_1933 = 3540, 178
OFF_IN_THE_LAST_DIGIT = {"40.248", "0.9974281", "0.425"}

series = ex.fit_log_series(n=N, k=SPECIES)
whole = ex.fit_ewens(n=N, k=SPECIES)
first = ex.fit_ewens(n=N_1933, k=SPECIES_1933)
later = ex.fit_ewens(n=N - N_1933, k=SPECIES - SPECIES_1933, given=first)
wald, ratio = first.wald_test(later), first.likelihood_ratio_test(later)

# Under Ewens's law the new species depend on the earlier counts only through their total.
counts_1933 = ex.Abundances({1: SPECIES_1933 - 1, N_1933 - SPECIES_1933 + 1: 1})
new = first.model.new_species(later.n, given=counts_1933)

theta = series.theta
fishers_variance = (
    theta**3
    * ((N + theta) ** 2 * ((2 * N + theta) / (N + theta)).log() - theta * N)
    / (SPECIES * N + SPECIES * theta - N * theta) ** 2
)

figures = [
    ("log-series θ", "40.248", theta),
    ("log-series η", "0.9974281", series.eta),
    ("Ewens θ", "40.146", whole.theta),
    ("standard error, log-series", "2.85", series.standard_error),
    ("standard error, Ewens", "2.84", whole.standard_error),
    ("variance of the log-series θ", "8.105", series.standard_error**2),
    ("Fisher's variance", "1.1251", fishers_variance),
    ("log(1 + N/θ)/log 2", "8.60", (1 + N / theta).log() / ex.Real(2).log()),
    ("θ in 1933", "39.355", first.theta),
    ("its standard error", "3.34", first.standard_error),
    ("new species in 1934–36, mean", "58.06", new.mean()),
    ("their variance", "57.73", new.variance()),
    ("standard deviations above it", "0.52", (later.k - new.mean()) / new.variance().sqrt()),
    ("θ in 1934–36, given 1933", "42.042", later.theta),
    ("its standard error", "5.36", later.standard_error),
    ("difference of the two", "2.687", wald.difference),
    ("its standard error", "6.314", wald.standard_error),
    ("Wald T", "0.425", wald.statistic),
    ("T²", "0.181", wald.statistic**2),
    ("likelihood ratio statistic", "0.184", ratio.statistic),
]

rows = []
for name, printed, computed in figures:
    places = -Decimal(printed).as_tuple().exponent
    error = abs(Decimal(f"{computed:.{places}f}") - Decimal(printed)).scaleb(places)
    assert error == (printed in OFF_IN_THE_LAST_DIGIT), (name, printed, computed)
    rows.append([name, printed, computed, "last digit differs" if error else "agrees"])

print("The figures for Williams's moths:")
print(ex.Table(["figure", "printed", "computed", "verdict"], rows, digits=9))
