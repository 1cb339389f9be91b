"""`read_counts`: from a file to its table, its layout and its counts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from exchangeable.numbers.collector import collector_paused
from exchangeable.numbers.printing import brief
from exchangeable.reading.body import find_table
from exchangeable.reading.cells import NOT_AVAILABLE
from exchangeable.reading.counts import FileCounts, file_counts
from exchangeable.reading.layouts import Plan
from exchangeable.reading.options import Name, Offer, Options, Unreadable, plural
from exchangeable.reading.sources import WORKBOOK, load, sheet_rows, to_text
from exchangeable.reading.tally import tally
from exchangeable.reading.text import batched, split

_MOST_OFFERS = 8
_MOST_TRIALS = 40


@collector_paused()
def read_counts(
    source: Any,
    *,
    layout: str | None = None,
    column: Name | Iterable[Name] | None = None,
    label: Name | None = None,
    species: Name | Iterable[Name] | None = None,
    site: Name | Iterable[Name] | None = None,
    where: Mapping[Name, Any] | None = None,
    exclude: Name | Iterable[Name] | None = None,
    totals: bool | None = None,
    missing: Name | Iterable[Name] = "refuse",
    ignore_case: bool | None = None,
    sheet: Name | None = None,
    table: int | Iterable[int] | None = None,
    header: bool | None = None,
    skip: int | None = None,
    delimiter: str | None = None,
    thousands: str | None = None,
    encoding: str | None = None,
) -> FileCounts:
    r"""Read counts from CSV, TSV, spaced text, a mothur file, an xlsx workbook or a DataFrame.

    The result serves as counts anywhere, and prints as one line that says how the file was read.
    A file with several plausible readings raises a `ValueError` that gives the options for each,
    with its n and k. Columns and sheets are given by name, or by number from 1.

    Args:
        source: A path, an open file, "-" for standard input, or a pandas DataFrame or Series.
            A file may be compressed with gzip.
        layout: "counts", "abundances", "observations", "species-rows" or "species-columns".
        column: The column of counts, of a_r or of observations. Several columns of observations,
            such as the two of a genotype, are pooled.
        label: The column that names the rows, or that holds r.
        species: The columns that are species: a list, or a range such as "Acer:Pinus" or "Acer:".
        site: The site or sites to read. By default all are pooled. Columns may be a range.
        where: The rows to keep, as in {"locus": "A"}. A list of values pools them.
        exclude: Names of columns or rows to leave out. "column 2" is the second column.
        totals: Whether a row or column that may be a total or another summary is one.
        missing: "refuse" missing values, "skip" them, or skip them but "keep" labels such as NA.
            Any other string, or a list, gives further codes to skip, such as "****".
        ignore_case: Whether labels that differ only in letter case or a final stop are one.
        sheet: The worksheet.
        table: Which of the tables that stand one below another, each with a header, to read.
            Several are pooled. With 0, a row that repeats the header is data.
        header: Whether the table's first row names its columns.
        skip: The number of lines above the table.
        delimiter: A character, or "comma", "semicolon", "tab", "space" or "none".
        thousands: The mark between thousands, "," or ".".
        encoding: The encoding of a text file that is not UTF-8, such as "cp1252" or "utf-16".

    Examples:
        >>> from io import StringIO
        >>> alleles = StringIO("locus,allele,count\nA,0101,12\nA,0201,7\nC,0101,9")
        >>> dict(ex.read_counts(alleles, where={"locus": "A"}))
        {'0101': 12, '0201': 7}
    """
    given = dict(locals())
    Options(given)  # A wrong argument is named before a long file is read.
    if hasattr(source, "to_csv"):
        named = any(source.index.names) or source.index.dtype.kind != "i"
        name, content = type(source).__name__, source.to_csv(index=named, na_rep=NOT_AVAILABLE)
        given |= {"header": header is not False, "skip": 0, "delimiter": ","}
    else:
        name, content = load(source)
    is_workbook = isinstance(content, bytes) and content.startswith(WORKBOOK)
    worksheet = cache(lambda wanted: sheet_rows(content, wanted))

    def read(chosen: dict[str, Any]) -> FileCounts:
        options, notes = Options(given | chosen), []
        if is_workbook:
            title, rows = worksheet(chosen.get("sheet", sheet))
            notes.append(f"sheet {brief(title)}")
            batches = batched(islice(rows, options.skip, None), options.skip or 0)
        elif sheet is not None:
            raise Unreadable("the option sheet is for .xlsx workbooks, and this is text")
        else:
            batches, mark = split(to_text(content, encoding), options)
            if mark == ",":  # Then commas do not mark decimals.
                options.thousands = options.thousands or ","
        plan = Plan(find_table(batches, options))
        data = tally(plan)
        if skipped := plan.table.skipped:
            notes.append(f"skipped {plural(sum(skipped), 'missing value')}")
        counts = file_counts(data, name, plan.layout, (*notes, *plan.table.notes))
        if not counts.n:
            raise Unreadable("there are no observations: every count is 0 or left out")
        return counts

    try:
        return read({})
    except Unreadable as error:
        raise _refusal(error, read, name) from None


def _refusal(
    error: Unreadable, read: Callable[[dict[str, Any]], FileCounts], name: str
) -> ValueError:
    """The refusal, with each offer followed to its end: to all the options it takes, n and k."""
    offers, faults = list[Offer](), list[str]()

    def follow(meaning: str, chosen: dict[str, Any], trials: Iterator[int]) -> Iterator[Offer]:
        if next(trials, None) is None:
            return
        try:
            counts = read(chosen)
        except Unreadable as further:
            if not further.offers and meaning:
                faults.append(f". If read as {meaning}, {further.cause}")
            for words, more in further.offers:
                settled = (chosen.keys() & more.keys()) - {"exclude", "where"}
                if not settled and (words or "delimiter" not in more):
                    joined = "; ".join(filter(None, (meaning, words)))
                    yield from follow(joined, chosen | more, trials)
        else:
            size = f"{meaning}{': ' * bool(meaning)}n = {counts.n}, k = {counts.k}"
            if "delimiter" not in chosen or size not in dict(offers):
                yield size, chosen

    # Each offer gets its share, so that the variants of one do not crowd out the rest.
    for offer in (first := error.offers[:_MOST_OFFERS]):
        found = follow(*offer, iter(range(_MOST_TRIALS // len(first))))
        offers += islice(found, -(-_MOST_OFFERS // len(first)))
    cause, choices, before = f"{name}: {error.cause}{''.join(faults[:1])}", [], None
    for meaning, chosen in offers:
        parts = [f"the option {option} to {value!r}" for option, value in chosen.items()]
        if len(chosen) == 1 and chosen.keys() == before:
            parts = list(map(repr, chosen.values()))
        choices.append(f"{' and '.join(parts)} ({meaning})")
        before = chosen.keys()
    refusal = ValueError(f"{cause}. Set {' or '.join(choices)}." if offers else f"{cause}.")
    vars(refusal).update(cause=cause, offers=offers)
    return refusal
