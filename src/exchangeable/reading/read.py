"""`read_counts`: from a file to its table, its layout and its counts."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from exchangeable.numbers.collector import collector_paused
from exchangeable.numbers.printing import brief
from exchangeable.reading.cells import NOT_AVAILABLE
from exchangeable.reading.counts import FileCounts, file_counts
from exchangeable.reading.layouts import Plan
from exchangeable.reading.options import Name, Offer, Options, Unreadable, plural
from exchangeable.reading.sources import WORKBOOK, load, sheet_rows, to_text
from exchangeable.reading.table import find_table
from exchangeable.reading.tally import Tally
from exchangeable.reading.text import split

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
        site: The site or sites to read. By default all are pooled.
        where: The rows to keep, as in {"locus": "A"}. A list of values pools them.
        exclude: Names of columns or rows to leave out. "column 2" is the second column.
        totals: Whether a row or column that may be a total is one.
        missing: "refuse" missing values, "skip" them, or skip them but "keep" labels such as NA.
            Any other string, or a list, gives further codes to skip, such as "****".
        ignore_case: Whether labels that differ only in letter case or a final stop are one.
        sheet: The worksheet.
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
            table = find_table(range(1, len(rows) + 1), rows, options)
        elif sheet is not None:
            raise Unreadable("the option sheet is for .xlsx workbooks, and this is text")
        else:
            lines, rows, mark = split(to_text(content, encoding), options)
            if mark == ",":  # Then commas do not mark decimals.
                options.thousands = options.thousands or ","
            table = find_table(lines, rows, options)
        tally = Tally(Plan(table))
        if table.skipped:
            notes.append(f"skipped {plural(sum(table.skipped), 'missing value')}")
        notes += tally.notes + table.notes
        counts = file_counts(tally.data, name, tally.plan.layout, tuple(notes))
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
    pending, offers, faults = list(error.offers), list[Offer](), []
    for _ in range(_MOST_TRIALS):
        if not pending or len(offers) == _MOST_OFFERS:
            break
        meaning, chosen = pending.pop(0)
        try:
            counts = read(chosen)
            size = f"{meaning}{': ' * bool(meaning)}n = {counts.n}, k = {counts.k}"
            if "delimiter" not in chosen or size not in dict(offers):
                offers.append((size, chosen))
        except Unreadable as further:
            pending[:0] = [
                ("; ".join(filter(None, (meaning, words))), chosen | more)
                for words, more in further.offers
                if chosen.keys() & more.keys() <= {"exclude", "where"}
                and (words or "delimiter" not in more)
            ]
            if not further.offers and meaning:
                faults.append(f". If read as {meaning}, {further.cause}")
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
