"""The command line. Each command imports the library when it runs, so that help is instant."""

import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

import click

from exchangeable.cli import checks, fit, kingman, laws, neutrality, predict
from exchangeable.cli.status import report_error

__all__ = ["main", "run"]


@click.group(
    commands=[
        kingman.kingman,
        checks.verify,
        checks.prove,
        checks.identity,
        predict.predict,
        laws.table,
        laws.sample,
        fit.fit,
        neutrality.neutrality,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
    invoke_without_command=True,
    subcommand_metavar="COMMAND [ARGS]...",
)
@click.version_option(package_name="exchangeable", message="%(package)s %(version)s")
@click.pass_context
def exchangeable(context: click.Context) -> None:
    """Exact computation with rules of succession and exchangeable random partitions.

    \b
    Examples:
      exchangeable kingman 8
      exchangeable verify "Johnson(t, alpha)" 10
      exchangeable predict "Ewens(theta)" 3 1
      exchangeable table "Ewens(theta)" 5 --output ewens.tex
      exchangeable fit counts.csv

    \b
    A MODEL is written as in Python, in quotes. Any parameter may be a symbol:
      "PitmanYor(theta, 1/2)"
      "Paintbox([1/2, 1/3])"
      "Rule(old=n_j/(n+theta), new=theta/(n+theta))"
      "Rule.proportional(old=n_j, new=theta)"
      "Mixture([(1/2, Ewens(1)), (1/2, Laplace(3))])"
      "limit(Johnson(t, theta/t), t, oo)"

    The exit status is 0 for success, 1 for a failed check, 2 for bad input and 3 for undecided.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        return int(exchangeable.main(arguments, "exchangeable", standalone_mode=False) or 0)
    except Exception as error:
        return report_error(error)


def main() -> NoReturn:
    # The system's own handlers are silent, and act at once even inside a long FLINT call.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    warnings.filterwarnings("ignore", module="openpyxl")  # They concern styles and extensions.
    sys.set_int_max_str_digits(0)
    sys.exit(run(sys.argv[1:]))
