"""Seeded files of known content, saved in many ways, and seeded damage to them."""

import csv
import io
import random
from collections import Counter

import pytest

from exchangeable import Abundances, read_counts
from exchangeable.reading import LAYOUTS

LABELS = [
    *("Acer rubrum", "Quercus alba, L.", "Érable", "0201", "0301", "sp. 2", "a;b", "O'Brien"),
    *('the "big" one', "蛾", "Pinus", "x|y", "Carex cf. nigra", "Z", "#python", "A*02:01"),
]


def random_table(rng):
    """A header, rows, a total row and the counts that they hold."""
    labels = rng.sample(LABELS, rng.randint(3, 12))
    sites = {
        label: [rng.choice([1, 2, 3, 40]), rng.randrange(3), rng.choice([0, 9])] for label in labels
    }
    truth = {label: sum(counts) for label, counts in sites.items()}
    n, names = sum(truth.values()), ["north", "south", "east"]
    sums = [sum(column) for column in zip(*sites.values(), strict=True)]
    seen = rng.sample(list(Counter(truth).elements()), n)
    species = Abundances.from_counts(truth)
    long = [[site, label, c[i]] for label, c in sites.items() for i, site in enumerate(names)]
    plots = [[site, *(c[i] for c in sites.values())] for i, site in enumerate(names)]
    return rng.choice(
        [
            (["count"], [[c] for c in truth.values()], [f"Total: {n}"], list(truth.values())),
            (["species", "count"], list(truth.items()), ["Total", n], truth),
            (["freq", "word"], [(c, label) for label, c in truth.items()], [n, "total"], truth),
            (["r", "a_r"], species.items(), ["Total", species.k], species),
            (["species"], [[label] for label in seen], [f"Total {n}"], truth),
            (["id", "taxon"], list(enumerate(seen)), ["Total", n], truth),
            (["site", "species", "count"], long, ["Grand total", "", n], truth),
            (["species", *names], [[s, *c] for s, c in sites.items()], ["TOTAL", *sums], truth),
            (["plot", *labels], plots, ["Total", *truth.values()], truth),
        ]
    )


def random_file(rng):
    header, rows, total, truth = random_table(rng)
    if header[0] != "plot":
        header = list(map(rng.choice([str, str.upper, str.title, "{} ".format]), header))
    rows = [header, *map(list, rows)]
    if rng.random() < 0.3:
        rows.insert(rng.randint(1, len(rows)), rng.choice([[], [""] * len(header), ["# wet"]]))
    if rng.random() < 0.3:
        rows.append(total)
    if rng.random() < 0.3:
        rows[:0] = [[rng.choice(["Moths of 1933", "Table 2", "# exported today"])], []]
    if rng.random() < 0.2:
        rows = [[*row, *[""] * (len(header) + 1 - len(row))] for row in rows]
    stream = io.StringIO()
    csv.writer(
        stream,
        delimiter=rng.choice(",;\t|"),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        lineterminator=rng.choice(["\n", "\r\n", "\r"]),
    ).writerows(rows)
    return stream.getvalue(), truth


def test_a_file_is_read_rightly_however_it_is_saved():
    refused = 0
    for seed in range(600):
        rng = random.Random(seed)
        text, truth = random_file(rng)
        content = text.encode(rng.choice(["utf-8", "utf-8-sig"]))
        try:
            assert read_counts(io.BytesIO(content)) == truth, text
        except ValueError as error:
            refused += 1
            assert truth in [read_counts(io.BytesIO(content), **x) for _, x in error.offers], text
    # Some are ambiguous: a site that has 1 to 3 of every species may be a score.
    assert refused < 24


def test_a_damaged_file_is_read_or_refused_by_name():
    for seed in range(600):
        rng = random.Random(seed)
        text = random_file(rng)[0][: rng.choice([12, 40, 300])]
        if rng.random() < 0.3:
            text = text.translate(str.maketrans(",;\t|", "    "))
        for _ in range(rng.randrange(5)):
            place = rng.randint(0, len(text))
            piece = rng.choice([*'",;\t\n #0-.e²\0', "NA", "Total", "\n\n", ""])
            text = text[:place] + piece + text[place + rng.randrange(4) :]
        choices = {"layout": [*LAYOUTS], "column": [1, 2], "label": [1, 2], "header": [True, False]}
        choices |= {"skip": [1, 3], "site": ["north"], "missing": ["skip"], "exclude": ["species"]}
        choices |= {"species": ["2:"], "where": [{1: "north"}], "totals": [True, False]}
        options = {name: rng.choice(each) for name, each in choices.items() if rng.random() < 0.1}
        try:
            counts = read_counts(io.StringIO(text), **options)
        except ValueError as error:
            assert str(error).startswith("stream: "), (text, options)
        else:
            assert 1 <= counts.k <= counts.n, (text, options)
            assert "\n" not in str(counts)


def test_lines_are_counted_across_long_files_with_line_breaks_in_cells():
    rows = ['A,1,"two\nlines"' if i % 700 == 0 else "A,1," for i in range(2000)]
    with pytest.raises(ValueError, match="line 2005, column 'count'"):
        read_counts(io.StringIO("\n".join(["species,count,notes", *rows, "B,x,"])))


def test_a_long_file_is_read_to_its_end():
    seen = random.Random(1).choices(LABELS, k=5000)
    rows = [[f"plot {i % 3}", label, i] for i, label in enumerate(seen)]
    rows[3000:3000] = [["# plot 1", seen[1], 6], ["site", "species", "id"], []]
    stream = io.StringIO()
    csv.writer(stream).writerows([["site", "species", "id"], *rows, ["Total", "", len(seen)]])
    text = stream.getvalue()
    assert list(read_counts(io.StringIO(text), table=[1, 2]).items()) == list(Counter(seen).items())
    assert read_counts(io.StringIO(text), table=[1, 2], site="plot 1") == Counter(seen[1::3])
