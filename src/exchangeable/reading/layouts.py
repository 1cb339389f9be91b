"""Which layout a table has, and the part that each column plays. In doubt, the user is asked."""

import re
from collections.abc import Iterable
from itertools import pairwise, permutations

from exchangeable.reading.cells import BROKEN, is_number, kind_of, mostly
from exchangeable.reading.options import LAYOUTS, Offer, Unreadable, matches, position, span
from exchangeable.reading.table import Table
from exchangeable.reading.words import (
    BINOMIAL,
    NUMBERED_SITE,
    NUMBERED_SPECIES,
    TOTAL,
    names_abundances,
    plain,
    role,
)

Parts = tuple[list[int], list[int]]
_COPY = re.compile(r"(?i)[\W_]?[12]$|(?<=[\W_\d])[ab]$")


class Plan:
    """The `layout`, the columns of `labels` that name a row, and those of `values` to count."""

    def __init__(self, table: Table) -> None:
        self.table, self.options, names, options = table, table.options, table.names, table.options
        self.roles = list(map(role, names))
        self.chosen = [position(x, names, "column") for x in options.columns]
        self.label = None if options.label is None else position(options.label, names, "label")
        self.species = [i for x in options.species for i in span(x, names, "species")]
        if table.is_mothur:
            self.roles[:2] = "stratum", "site"
            self.species = self.species or list(range(3, len(names)))
        self.excluded = {i for x in options.exclude for i in table.columns_named(x)}
        self.kinds = [kind_of(table.sample(i), x, options) for i, x in enumerate(self.roles)]
        used = [i for i, kind in enumerate(self.kinds) if kind and i not in self.excluded]
        self.sites = [i for i in used if self.roles[i] == "site" and i not in self.species]
        fixed = {position(x, names, "where") for x in options.where}
        if not (free := [i for i in used if i not in fixed] or used):
            raise Unreadable("the option exclude leaves no column")
        self.free = free
        self.row_names = [i for i in free[:1] if (any(names) and not names[i]) or self._is_index(i)]
        self.text = [i for i in free if self.kinds[i] == "text" and i not in self.chosen]
        self.numbers = [i for i in free if self.kinds[i] != "text" and i not in self.row_names]
        # Numbers may be names too, as under 'OTU', 'plot' or 'locus'.
        naming = {self.label, *self.named("species", "name", "site", "stratum")}
        self.numeric = [i for i in self.numbers if i not in naming or len(free) == 1]
        self.counts = [i for i in self.numeric if self.roles[i] != "detail" or len(free) == 1]
        self.whole = [i for i in self.counts if self.kinds[i] == "whole"]
        self.layout = options.layout or self._layout()
        most = {"observations": len(self.chosen), "counts": 1, "abundances": 1}.get(self.layout, 0)
        if len(self.chosen) > most or (self.species and self.layout != "species-columns"):
            option = "column" if len(self.chosen) > most else "species"
            raise Unreadable(f"the option {option} does not suit the layout '{self.layout}'")
        parts = {"abundances": self._pair, "observations": self._observed, "counts": self._counted}
        self.labels, self.values = parts.get(self.layout, self._wide)()

    def _is_index(self, i: int) -> bool:
        """Whether a column only counts upwards, and is not the r beside a column of a_r."""
        cells, spoken_for = self.table.sample(i), self.roles[i] or i in self.chosen
        if spoken_for or self.options.layout == "abundances" or not all(map(str.isdecimal, cells)):
            return False
        numbers = list(map(int, cells))
        long_enough = len(numbers) > 5 or numbers[-1:] == [len(numbers)] > [2]
        beside = [self.kinds[j] for j in self.free[1:]].count("whole")
        beside += any(self.kinds[j] == "text" and self.table.distinct(j) for j in self.free)
        return long_enough and numbers == sorted(set(numbers)) and beside > 1

    def named(self, *roles: str) -> list[int]:
        return [i for i in self.free if self.roles[i] in roles and i not in self.chosen]

    def _naming(self) -> list[int]:
        """The columns that could name the species of a row."""
        if self.label is not None:
            return [self.label]
        text = {i for i in self.text if self.roles[i] not in ("site", "detail", "stratum")}
        if self.row_names and self.whole[1:]:  # Text beyond the counts only describes the row.
            text = {i for i in text if i < self.counts[0]} or set(self.row_names)
        if names := self.named("name"):
            text = text.union(names).difference(self.row_names)
        genes = [i for i in self.named("stratum") if self.table.distinct(i)]
        return self.named("species") or sorted(text) or genes

    def _named_counts(self) -> list[int]:
        """The columns named as counts. Among several sites, N may be north."""
        named = [i for i in self.named("count") if i in self.whole] or self.named("count")
        return [i for i in named if self.whole in ([], [i]) or plain(self.table.names[i]) != "n"]

    def _pairs(self) -> list[tuple[int, int]]:
        names, pairs = self.table.names, permutations((self.row_names + self.numbers)[:8], 2)
        return [(r, a) for r, a in pairs if names_abundances(names[r], names[a])]

    def _genotypes(self) -> list[Offer]:
        """Pairs of columns such as a_1 and a_2, or a named column and a nameless one."""
        names, offers = self.table.names, list[Offer]()
        for i, j in pairwise(self.free):
            stem, twin = (_COPY.sub("", names[x]) for x in (i, j))
            numbered = re.match(r"(?i)sp|otu|asv|[sp]$", stem) or role(stem) == "site"
            if stem and twin in (stem, "") and not numbered:
                offers.append(("genotypes", {"column": [self.table.name(i), self.table.name(j)]}))
        return offers if 4 * len(offers) >= len(self.counts) else []

    def _layout(self) -> str:
        layouts = self._plausible()
        settled = self.chosen or self.species or layouts in (["species-rows"], ["abundances"])
        genotypes = [] if settled or self.named("count") else self._genotypes()
        if len(layouts) == 1 and not genotypes:
            return layouts[0]
        layouts = [x for x in layouts if not (genotypes and x == "observations")]
        raise Unreadable("the table has more than one reading", *genotypes, *_offers(*layouts))

    def _plausible(self) -> list[str]:
        table, naming, named = self.table, self._naming(), self._named_counts()
        if self.species:
            return ["species-columns"]
        if self.chosen:
            [first, *others] = self.chosen
            if others or first not in self.numeric or self.roles[first] in ("species", "name"):
                return ["observations"]
            alleles = self._genotypes() and not self.named("species")
            return ["counts", "observations"] if alleles else ["counts"]
        if len(self._pairs()) == 1:
            return ["abundances"] + ["counts"] * any(self.roles[i] == "species" for i in self.text)
        if not self.counts:
            if len(table) > 1 and len(naming) == 1 and table.distinct(*naming):
                cause = f"there are no counts, and every label in {table.title(*naming)} differs"
                raise Unreadable(cause, *self._genotypes() or _offers("observations"))
            return ["observations"]
        if len(self.free) == 1:
            name = table.names[self.free[0]]
            if names_abundances("r", name) or plain(name) in ("r", "j"):
                raise Unreadable(f"{name!r} is only one of r and a_r", *_offers("counts"))
            return ["counts"] + ["observations"] * bool(self.named("species"))
        if len(self.numbers) == 2 and set(self.text) <= set(self.row_names) and self.label is None:
            labelled = self.roles[self.numbers[0]] in ("species", "detail", "site")
            if not (labelled if named else self.row_names):
                return ["abundances", "counts"]
        unnamed = not any(table.names) and self.text == self.free[1:-1] == [1]
        if unnamed and table.distinct(0, 1):
            return ["counts"]  # Two labels that together identify the row, and its count.
        if len(named) == 1 and (len(self.whole) < 2 + bool(naming) or self.named("species")):
            return ["counts"]
        return self._wide_or_not(naming)

    def _wide_or_not(self, naming: list[int]) -> list[str]:
        """Columns of numbers may be sites or species, or different things: one count at most."""
        table, whole = self.table, self.whole
        sides = self._sides() if len(whole) > 1 or (self.sites and not naming) else []
        # Some species is absent from some site. Lengths, alleles and word counts are never 0.
        full = not any(map(table.has_zero, whole[:: len(whole) // 50 + 1]))
        key = naming and self.label is None and [naming[0], *self.named("stratum")]
        if key and (len(whole) < 3 or full) and not table.distinct(*key):
            return [*sides, "counts", "observations"]
        long = len(table) >= 10 or (len(whole) == 1 < len(table) and not self.excluded)
        if full and sides and long and not self._sites_across():
            return [*sides, "counts"] + ["observations"] * (not naming)
        names = [table.names[i] for i in whole]
        unlike = (
            "count" in map(role, names)
            or (len(names) == 2 and TOTAL.fullmatch(names[1]))
            or (sides == ["species-rows"] and whole != self.counts)
            or (full and naming and any(_is_derived(table.numbers(i)[0]) for i in whole[:4]))
        )
        return [*sides, "counts"] if unlike or not sides else sides

    def _sites_across(self) -> bool:
        return _like(NUMBERED_SITE, (self.table.names[i] for i in self.counts))

    def _sides(self) -> list[str]:
        """The ways round that a table of species and sites could be."""
        across, size = [self.table.names[i] for i in self.counts], len(self.table)
        down = [x for i in (self._naming() or self.sites)[:1] for x in self.table.column(i)[:200]]
        in_rows = self._sites_across() or _like(NUMBERED_SPECIES, down)
        in_rows = in_rows or bool(self.named("species"))
        in_columns = _like(NUMBERED_SITE, down) or _like(NUMBERED_SPECIES, across)
        # R numbers the rows of a table that names only its species.
        numbered = (not down or mostly(map(is_number, down))) and size <= len(across)
        only_species = (
            numbered and not in_rows and (size == 1 or _like(BINOMIAL, map(str.capitalize, across)))
        )
        if in_rows == (in_columns or bool(self.sites) or only_species):
            return ["species-rows", "species-columns"]
        return ["species-rows" if in_rows else "species-columns"]

    def _pair(self) -> Parts:
        found = list(self._pairs()[0]) if len(self._pairs()) == 1 else self.numbers
        free = [i for i in found if i not in (*self.chosen, self.label)]
        if len(free) != (not self.chosen) + (self.label is None):
            raise Unreadable("set the option label to r, and the option column to a_r")
        free.sort(key=lambda i: self.roles[i] == "species")
        return free[:1] if self.label is None else [self.label], self.chosen or free[-1:]

    def _observed(self) -> Parts:
        found = self._naming() or self.free
        if len(self.table) >= 20 and len(found) > 1:  # Twenty different values are ids.
            found = [i for i in found if not self.table.distinct(i)] or found
        return self.chosen or self._with_genus(self._one(found, "species", "column")), []

    def _counted(self) -> Parts:
        table, found = self.table, self.chosen or self._named_counts()
        if not found and (len(self.free) == 2 or not any(table.names)) and self.numbers:
            found = self.numbers[-1:] if len(self.free) == 2 or self.text == [1] else []
        if not found and len(self.whole) == 1 < len(self.counts) and not self.options.layout:
            offer = ("if it holds counts", {"column": table.name(*self.whole)})
            raise Unreadable(f"{table.title(*self.whole)} stands among measurements", offer)
        count = self._one(found or self.whole or self.counts or self.free[-1:], "counts", "column")
        shares = [i for i in self.named("count") if self.kinds[i] == "measure" and not self.chosen]
        if shares and count in self.whole and table.is_constant(count, within=self.sites):
            offer = ("if it holds counts", {"column": table.name(count)})
            raise Unreadable(f"{table.title(count)} may be the size of the sample", offer)
        naming = [i for i in self._naming() if i != count]
        said = self.label is not None or self.named("species", "name")
        if not (said or any(map(table.distinct, naming))):
            naming = sorted({*naming, *self.whole} - {count})  # The species may be numbered.
        return self._species_of_rows(naming), [count]

    def _species_of_rows(self, naming: list[int]) -> list[int]:
        """Rows are added up unasked only if the column that repeats is said to hold species."""
        if not naming:
            return []
        table, first = self.table, naming[0]
        sure = self.roles[first] == "species" or self.layout == "species-rows"
        if naming[1:] and all(map(table.distinct, naming[:1] if sure else naming)):
            return self._with_genus(first)
        if not (naming[1:] or self.label is not None or self.roles[first] or table.distinct(first)):
            raise Unreadable(
                f"{table.title(first)} repeats a value",
                ("it names the species", {"label": table.name(first)}),
                ("each row is a species", table.excluding(naming)),
            )
        return self._with_genus(self._one(naming, "species", "label"))

    def _wide(self) -> Parts:
        table, by_row = self.table, self.layout == "species-rows"
        if table.short and not table.is_mothur:
            raise Unreadable(f"{table.short} has fewer cells than the table. Fill it in")
        side = self.sites * (not by_row and self.label is None) or self._naming()
        side = side or [i for i in self.free[:1] if self.roles[i]]
        side = [i for i in side if i not in self.species]
        if by_row and self.label is None and self.text[:1] == [0] and not self.named("species"):
            side = [0, *side] if 0 not in side and table.distinct(0) else side  # Such as 'Gene ID'.
        labels = self._species_of_rows(side) if by_row else side[:1]
        if self.species:
            return labels, [i for i in self.species if self.kinds[i] and i not in self.excluded]
        # Text with a number in it, beside counts, is a spoilt column of counts.
        later = [i for i in self.text[1:] if not self.roles[i]]
        spoilt = [i for i in later if any(is_number(x) or BROKEN.match(x) for x in table.sample(i))]
        if not (values := sorted({*self.numeric, *spoilt} - {*labels})):
            raise Unreadable(f"the layout '{self.layout}' needs columns of counts, and has none")
        if by_row and self.options.sites:
            sites = [table.names[i] for i in values]
            chosen = {values[i] for site in self.options.sites for i in span(site, sites, "site")}
            return labels, sorted(chosen)
        return labels, values

    def _with_genus(self, label: int) -> list[int]:
        """An epithet names a species only together with its genus."""
        genus, column = matches("genus", self.table.names)[:1], self.table.column
        bare = genus and not all(map(str.startswith, column(label), column(*genus)))
        epithets = self.label is None and plain(self.table.names[label]) == "species"
        return [*genus, label] if bare and epithets else [label]

    def _one(self, found: list[int], content: str, option: str) -> int:
        if len(found) > 1:
            offers = [("", {option: self.table.name(i)}) for i in found]
            raise Unreadable(f"the {content} could be in {self.table.title(*found)}", *offers)
        return found[0]


def _is_derived(numbers: list[int]) -> bool:
    """Whether a column could hold percentages or ranks."""
    return abs(sum(numbers) - 100) < 2 or sorted(numbers) == [*range(1, max(len(numbers), 3) + 1)]


def _offers(*layouts: str) -> list[Offer]:
    return [(LAYOUTS[layout], {"layout": layout}) for layout in layouts]


def _like(pattern: re.Pattern[str], names: Iterable[str]) -> bool:
    return mostly(map(pattern.fullmatch, names))
