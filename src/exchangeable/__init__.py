"""Exact computation with rules of succession and exchangeable random partitions.

Results are rationals, SymPy expressions in `theta`, `alpha`, `sigma`, `lam`, `t` and `n`, or `Real`
enclosures. A check holds, fails with a smallest counterexample, or says that it is undecided.

    >>> import exchangeable as ex
    >>> ex.Laplace(2).given([3, 1]).predict()
    Prediction(old=(2/3, 1/3), new=0)
    >>> ex.prove_equal(ex.limit(ex.Johnson(ex.t, 1 / ex.t), ex.t, ex.oo), ex.Ewens(1))
    equal for every n

Each name below has help of its own. `help(ex.Model)` lists the questions that a model answers.

Named categories    Laplace, Johnson, Carnap, Dirichlet, Multinomial, DeMorgan, Hintikka
Species             Ewens, PitmanYor, Gnedin, GeneralizedGamma, Paintbox, PoissonDirichlet
Your own models     Gibbs, Rule, EPPF, Law, SequenceRule, SequenceLaw, Mixture
Answers             Prediction, Distribution, ContinuousLaw, Real, total_variation
Checks up to n      verify, verify_equal, verify_sequences, conditions
Proofs for every n  prove, prove_equal
Their results       Verdict, Report, Counterexample, Certificate, IdentityCertificate
Formulas in n       closed_form, recurrence, Recurrence, limit, expansion
Partitions          SetPartition, Abundances, set_partitions, set_partition_array,
                    integer_partitions
Their counts        bell, stirling1, stirling2, stirling, count_set_partitions,
                    count_integer_partitions
Data and fits       read_counts, fit_ewens, fit_pitman_yor, fit_johnson, fit_log_series,
                    fit_negative_binomial, Fit, elicit, LogSeries, NegativeBinomialSeries
Unseen species      good_turing, simple_good_turing, good_toulmin, good_identity, rarefaction
Neutrality          watterson_test, slatkin_test, fu_fs
For papers          table, compare, Table, latex, plot
For your tests      testing
Symbols             theta, alpha, sigma, lam, t, oo, and for rules n_j, n, k
Refusals            TooLarge, limits, Undecided
"""

import lazy_loader

# The public names are listed once, in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
