import gzip
import io
import pickle
import sys

import pytest

from exchangeable import Abundances, read_counts
from exchangeable.partitions.abundances import listed_counts


def read(text, **options):
    return read_counts(io.BytesIO(text.encode()), **options)


AB = {"A": 3, "B": 1}
TREES = {"Acer rubrum": 3, "Quercus alba": 1}
TABLE = "species,north,south\nA,1,2\nB,1,0\nC,0,0"
LONG = "site,species,count\nnorth,A,1\nnorth,B,1\nsouth,A,2"
LOCI = "pop,locus,allele,count\nx,D,01,3\nx,D,02,1\nx,E,01,5\ny,D,01,2"
GENOTYPES = "pop\tid\tb_1\tb_2\nx\tx1\t****\t****\nx\tx2\t07\t08\nx\tx3\t07\t07"
MOTHUR = "label\tGroup\tnumOtus\tOtu1\tOtu2\tOtu3\t\n0.01\tx\t3\t7\t1\t1\t\n0.01\ty\t3\t2\t0\t4\t\n"
STATIONS = "Haul,Salt,Fathoms,Heat,A,B\n71,3.5,120,8.25,1,1\n72,3.4,90,7.5,2,0"
FIVE = "a,50\nb,22\nc,9\nd,4\ne,1\n"
FIVE_COUNTS = {"a": 50, "b": 22, "c": 9, "d": 4, "e": 1}

RECOGNISED = {
    "counts": [
        ("40\n42", [40, 42]),
        ("5\n3\n1\n1", [5, 3, 1, 1]),
        ("count\n3\n0\n1", [3, 0, 1]),
        ("3\n4\nTotal: 7", [3, 4]),
        ("3.0\n1e+05\n1'200\n１２", [3, 10**5, 1200, 12]),
        ("count,notes\n3,checked\n1,checked", [3, 1]),
        ("A,3\nB,1\nC,0", AB),
        ("3;A\n1;B\n4;TOTAL", AB),
        ("species,count,percent\nA,3,75.0\nB,1,25.0\nSum,4,100", AB),
        ("word,count\nthe,5\nsum,2", {"the": 5, "sum": 2}),
        ("of 9\ntotal 4\ncat 2\ntotals 1", {"of": 9, "total": 4, "cat": 2, "totals": 1}),
        ("a 9\n, 7\n. 5\nb 4\nc 1", {"a": 9, ",": 7, ".": 5, "b": 4, "c": 1}),
        ('the\t9\n"\t7\nof\t4\nit\t1', {"the": 9, '"': 7, "of": 4, "it": 1}),
        ("rank word freq\n1 the 9\n2 of 4", {"the": 9, "of": 4}),
        ("apple 1\ntea 2\ntotal 9\nzoo 30", {"apple": 1, "tea": 2, "total": 9, "zoo": 30}),
        ("k\tf\tWort\n1\t9\tder\n2\t4\tund\n3\t2\tin", {"der": 9, "und": 4, "in": 2}),
        ("The,3\nthe,1", {"The": 3, "the": 1}),
        (FIVE + "Yhteensä,86", FIVE_COUNTS),
        ("Total,86\n" + FIVE, FIVE_COUNTS),
        ("the,50\nall,9\nsum,3\nit,1\nRazem,63", {"the": 50, "all": 9, "sum": 3, "it": 1}),
        ("species,count\nA,3\nspecies,count\nB,1", AB),
        ("#python,4\n#,2\nb,1", {"#python": 4, "#": 2, "b": 1}),
        ('A,"1,200"\nB,1', {"A": 1200, "B": 1}),
        ("2402\t24\n0201\t20\n201\t1", {"2402": 24, "0201": 20, "201": 1}),
        ("allele,count\n2402,24\n1101,20", {"2402": 24, "1101": 20}),
        ("file\tlocus\tyear\nx\tA\t2000\nA\tcount\n0201\t3\n1101\t1", {"0201": 3, "1101": 1}),
        ('"","Var1","Freq"\n"1","A",3\n"2","B",1', AB),
        ("| species | count |\n|---|---|\n| A | 3 |\n| B | 1 |", AB),
        ("species,count\n-,(each)\nA,3\nB,1", AB),
        ("Art;Anzahl\nA;3\nB;1", AB),
        ("family,species,count\nx,A,3\ny,B,1", AB),
        ("Acer rubrum 3\nQuercus alba 1", TREES),
        ("Species name  Count\nAcer rubrum   3\nQuercus alba  1\nTotal 4", TREES),
        ("      3 Acer rubrum\n      1 Quercus alba", TREES),
        (LONG.replace(",", " "), AB),
        (LONG + "\nTotal,A,3\nTotal,B,1", AB),
        ("site,species,count\nx,A,1\nx,B,1\nx Total,,2\ny,A,2\ny Total,,2\nGrand Total,,4", AB),
        ("site,species,n\nx,A,30\nx,B,9\nx,合计,39\ny,A,50\ny,合计,50", {"A": 80, "B": 9}),
        ("site,date,species,count\nx,May,A,1\nx,May,B,1\ny,June,A,2", AB),
    ],
    "abundances": [
        ("r,a_r\n0,9\n1,35\n2,0\n3,4\nTotal,39", Abundances({1: 35, 3: 4})),
        ("r,a_r\n1,35\n3,4\nИтого,39", Abundances({1: 35, 3: 4})),
        ("r,a_r\n1,3\n2,1\n3,4", Abundances({1: 3, 2: 1, 3: 4})),
        ("n_j j\n35 1\n4 3", Abundances({1: 35, 3: 4})),
        ("# r N_r\n1 1000000000000", Abundances({1: 10**12})),
        ("individuals,number of species\n1,35\n3,4", Abundances({1: 35, 3: 4})),
    ],
    "observations": [
        ("A\nB\nA\nA", AB),
        ("Moths\n\nSPECIES\nA\nB\nA\nA\nTotal: 4", AB),
        ("the\nword\nthe\ntotal", {"the": 2, "word": 1, "total": 1}),
        ("A\nB\nA\nA\n\u00a0", AB),
        ("word\n#\nto\n#\nto\n.\n,", {"#": 2, "to": 2, ".": 1, ",": 1}),
        ("A\na\nA", {"A": 2, "a": 1}),
        ("0201\n2402\n0201", {"0201": 2, "2402": 1}),
        ("Acer rubrum\nQuercus alba\nAcer rubrum\nAcer rubrum", TREES),
        ("species\nSp 1\nSp 2\nSp 1", {"Sp 1": 2, "Sp 2": 1}),
        ("species\nÉ a\nE\u0301\u00a0a ", {"É a": 2}),
        ("id,species,dbh\n1,A,12\n2,A,15\n3,B,11\n4,A,9", AB),
        ("site species\nx A\nx B\ny A\ny A", AB),
        ("genus,species\nA,alba\nB,alba\nA,alba", {"A alba": 2, "B alba": 1}),
    ],
    "species-rows": [
        (TABLE, AB),
        ("species,2019,2020,Total\nA,1,2,3\nB,1,,1\n,2,2,4", AB),
        ("# A table\n#OTU ID\tx\ty\tLineage\n7\t1\t2\tk;p\n9\t1\t0\tk;p", {"7": 3, "9": 1}),
        ("species,x,y,Всего\nA,40,25,65\nB,12,9,21\nВсего,52,34,86", {"A": 65, "B": 21}),
        ("Species     North site  South site\nAcer rubrum  1  2\nQuercus alba  1  0", TREES),
    ],
    "species-columns": [
        ("3 1 5", [3, 1, 5]),
        ("site,A,B\n1,1,1\n2,2,0\nMean,1.5,0.5", AB),
        ('"Acer rubrum" "Quercus alba"\n"1" 1 1\n"2" 2 0', TREES),
        ("Spec1\tSpec2\n1\t1\t1\n2\t2\t0\n3\t4\t0", {"Spec1": 7, "Spec2": 1}),
        ("site,habitat,A,B\nx,wet,1,1\ny,wet,2,0", AB),
        (MOTHUR.partition("\n")[2], {"Otu1": 9, "Otu2": 1, "Otu3": 5}),
        (MOTHUR, {"Otu1": 9, "Otu2": 1, "Otu3": 5}),
    ],
}


@pytest.mark.parametrize(
    ("layout", "text", "expected"), [(x, *case) for x in RECOGNISED for case in RECOGNISED[x]]
)
def test_layouts_are_recognised(layout, text, expected):
    counts = read(text)
    assert (counts.layout, counts) == (layout, expected)
    assert Abundances.from_counts(counts) == Abundances.from_counts(expected)


PAIRS = Abundances({1: 35, 2: 4})
FISH = {"Aal": 6, "Hecht": 5, "Wels": 9}
PARTS = {"a": 50, "b": 22, "c": 9, "d": 4}
BY_SITE = {"p": 2, "q": 2}


@pytest.mark.parametrize(
    ("text", "cause", "readings"),
    [
        ("1 35\n2 4", "more than one", [PAIRS, {"1": 35, "2": 4}]),
        ("individuals,species\n1,35\n2,4", "more than one", [PAIRS, {"35": 1, "4": 2}]),
        ("r\n1\n2", "only one of r and a_r", [[1, 2]]),
        ("allele\n12\n14\n12", "more than one", [[12, 14, 12], {"12": 2, "14": 1}]),
        ("species,girth\nA,12\nA,15", "more than one", [{"A": 27}, {"A": 2}]),
        ("x,A,B\np,1,1\nq,2,0", "more than one", [BY_SITE, AB]),
        ("A;x\nA;y\nA;x\nB;z", "columns 1, 2", [AB, {"x": 2, "y": 1, "z": 1}]),
        ("moth,count\nA,1\nA,2\nB,1", "repeats", [AB, [1, 2, 1]]),
        ("7 x 1\n7 y 2\n9 x 1", "columns 1, 2", [{"7": 3, "9": 1}, {"x": 2, "y": 2}]),
        ("moth\nA\nA\nB\nA", "header or data", [AB, {"moth": 1} | AB]),
        ("moth,2019\nA,3\nB,1", "header or data", [AB, {"moth": 2019} | AB]),
        ("Moths\ncaught\n3\n1", "could start", [[3, 1]]),
        (LONG.replace("count", "value"), "more than one", [AB, {"A": 2, "B": 1}]),
        ("A;1.200\nB;1", "line 1.*'1.200'", [{"A": 1200, "B": 1}]),
        ("A,3\nC,NA\nB,1", "line 2.*'NA'", [AB]),
        ("name\nNA\nA\nA", "line 2.*'NA'", [{"A": 2}, {"NA": 1, "A": 2}]),
        ("name\nA, L.\nA, L.", "2 cells", [{"A, L.": 2}]),
        ("species\nA\nB", "every label", [{"A": 1, "B": 1}]),
        ("species\nAcer\nacer\nAcer", "case", [{"Acer": 3}, {"Acer": 2, "acer": 1}]),
        ("A,3\nB,1\nC,4", "by chance", [AB, AB | {"C": 4}]),
        ("1\n1\n2", "by chance", [[1, 1], [1, 1, 2]]),
        (
            "species,x,y\nA,30,2\nB,5,9\nYksilöt,35,11\nLajit,2,2",
            "by chance",
            [{"A": 32, "B": 14}, {"A": 32, "B": 14, "Yksilöt": 46, "Lajit": 4}],
        ),
        ("site,Alt,Flow,Nit,pH,A,B\nx,934,84,20,7.9,1,1\ny,932,99,20,8.1,2,0", "'Alt'", [AB]),
        ("species,Anzahl,Prozent\nA,3,75.1\nB,1,24.9", "among measurements", [AB]),
        (
            "site,a,b,c\nx,5,2,1\nИтого,5,2,1",
            "by chance",
            [{"a": 5, "b": 2, "c": 1}, {"a": 10, "b": 4, "c": 2}],
        ),
        ("Kaikki,86\n" + FIVE, "by chance", [FIVE_COUNTS, {"Kaikki": 86} | FIVE_COUNTS]),
        ("Kaikki,4\nA,3\nB,1", "by chance", [AB, {"Kaikki": 4} | AB]),
        ("86\n50\n22\n9\n4\n1", "by chance", [[50, 22, 9, 4, 1], [86, 50, 22, 9, 4, 1]]),
        ("site,Razem,A,B\nx,2,1,1\ny,2,2,0", "by chance", [AB, {"Razem": 4} | AB]),
        ("A,3\nB,1\nYksilöt,4\nLajit,2", "by chance", [AB, AB | {"Yksilöt": 4, "Lajit": 2}]),
        (
            "a,50\nb,22\nAves,72\nc,9\nd,4\nPisces,13\nKaikki,85",
            "by chance",
            [PARTS, PARTS | {"Aves": 72, "Pisces": 13, "Kaikki": 85}],
        ),
        (
            "Aves,72\na,50\nb,22\nPisces,13\nc,9\nd,4",
            "by chance",
            [PARTS, PARTS | {"Aves": 72, "Pisces": 13}],
        ),
        ("species\nA\nB\nA\nA\nRazem: 4", "like a total", [AB, AB | {"Razem: 4": 1}]),
        (
            "site,Höhe,Aal,Hecht,Wels\nx,310,1,0,9\ny,420,5,4,0\nz,390,0,1,0",
            "'Höhe'",
            [FISH, FISH | {"Höhe": 1120}],
        ),
        (
            "species,x,y,z\nHöhe,310,420,390\nAal,1,5,0\nHecht,0,4,1\nWels,9,0,0",
            "'Höhe'",
            [FISH, FISH | {"Höhe": 1120}],
        ),
        (
            "species,x,y,bp\nAal,1,5,250\nHecht,0,5,253\nWels,9,0,250",
            "'bp'",
            [FISH, {"Aal": 256, "Hecht": 258, "Wels": 259}],
        ),
        (
            "species,Anzahl,Prozent\nA,3,75\nB,1,25",
            "more than one",
            [{"A": 78, "B": 26}, AB, {"A": 75, "B": 25}],
        ),
        ("allele,frequency,N\nA,0.75,40\nB,0.25,40", "size of the", [{"A": 40, "B": 40}]),
        (
            "species,count\nA,3\nB,1\nSpecies,Count\nA,5",
            "2 tables",
            [{"A": 8, "B": 1}, AB, {"A": 5}],
        ),
        (
            "Wood\nspecies,count\nA,3\nB,1\n\nHeath\nspecies,count\nC,5",
            "2 tables",
            [AB | {"C": 5}, AB, {"C": 5}],
        ),
        ("site,A,B\nx,3,1\nsite,C,B\ny,5,0", "2 tables", [AB, {"C": 5}]),
        ("count\n3\n1\ncount\n7", "2 tables", [[3, 1, 7], [3, 1], [7]]),
        ("A,3\nB,1\nTotal,5", "not the sum", [AB, AB | {"Total": 5}]),
        ("A,3\nB,1\nTotal species,2", "not the sum", [AB, AB | {"Total species": 2}]),
        ("site,A,B,Richness\nx,1,1,2\ny,2,0,1", "not the sum", [AB, AB | {"Richness": 3}]),
        (LOCI, "'locus'", [{"01": 5, "02": 1}, {"01": 5}]),
        ("locus,allele,count\nD,D1,3\nD,D2,1\nE,E1,5", "'locus'", [{"D1": 3, "D2": 1}, {"E1": 5}]),
        ("Jahr,species,count\n1,A,1\n1,B,1\n2,A,2", "'Jahr'", [AB, {"A": 1, "B": 1}, {"A": 2}]),
        (
            MOTHUR + "0.05\tx\t2\t8\t1\t\n0.05\ty\t2\t2\t4\t",
            "'label'",
            [{"Otu1": 9, "Otu2": 1, "Otu3": 5}, {"Otu1": 10, "Otu2": 5}],
        ),
        (GENOTYPES, "more than one", [{"07": 3, "08": 1}]),
        (STATIONS.replace("Haul", "Station"), "'Fathoms'", [AB]),
        ("site,elevation,A,B\nx,300,1,1\ny,400,2,0", "'elevation'", [AB]),
        ("site,A,B,wet\np,3,1,0.5", "'wet'", [AB]),
        ("species,length,x,y\nA,90,1,2\nB,70,1,0", "'length'", [AB]),
        (
            "site,wet,sp1,sp2,sp3\nx,9,1,0,5",
            "'wet'",
            [{"sp1": 1, "sp3": 5}, {"wet": 9, "sp1": 1, "sp3": 5}],
        ),
    ],
)
def test_each_offer_of_a_refusal_gives_the_reading_that_it_states(text, cause, readings):
    with pytest.raises(ValueError, match=cause) as refusal:
        read(text)
    found = [read(text, **options) for _, options in refusal.value.offers]
    assert found == readings
    for counts, (meaning, options) in zip(found, refusal.value.offers, strict=True):
        assert meaning.endswith(f"n = {counts.n}, k = {counts.k}")
        assert all(f"option {x}" in str(refusal.value) for x in options)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (LOCI, {"where": {"locus": "D"}, "site": "x"}, {"01": 3, "02": 1}),
        (LOCI, {"where": {"LOCUS": ["D", "E"], "pop": "x"}}, {"01": 8, "02": 1}),
        (GENOTYPES, {"column": ["b_1", "b_2"], "missing": "****"}, {"07": 3, "08": 1}),
        ("x,y\n152,156\n152,-9", {"column": [1, 2], "missing": [-9]}, {"152": 2, "156": 1}),
        ("A,3\nC,999\nB,1", {"missing": "999"}, AB),
        (STATIONS, {"species": "A:"}, AB),
        (STATIONS, {"species": ["A", 6]}, AB),
        (STATIONS, {"species": "5:6", "label": "Haul", "site": 72}, {"A": 2}),
        ("site,A,B,C,Yht\nx,30,9,7,46\ny,50,1,2,53", {"exclude": "C"}, {"A": 80, "B": 10}),
        ("site,A,B,wet,Total\nx,3,1,70,4", {"exclude": "wet"}, AB),
        (FIVE + "Yhteensä,86", {"exclude": ["c", "d", "e"]}, {"a": 50, "b": 22}),
        ("A,3\nB,1\nTotal,5", {"exclude": "Total"}, AB),
        ("species,visits,total\nA,2,3\nB,5,1", {"column": "total"}, AB),
        ("id,allele\nx,152\ny,152", {"column": "allele"}, {"152": 2}),
        (TABLE, {"site": 2}, {"A": 2}),
        (TABLE, {"site": "north:"}, AB),
        ("word\nthe\nword\nthe", {"header": True, "table": 0}, {"the": 2, "word": 1}),
        ("The,3\nthe,1", {"ignore_case": True}, {"The": 4}),
        ("x A 1\nx B 1\ny A 2", {"delimiter": "space", "label": 2}, AB),
    ],
)
def test_options(text, options, expected):
    assert read(text, **options) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no data"),
        ("species,count\n", {}, "no data"),
        ("0\n0", {}, "no observations"),
        ("3\n-1", {}, "line 2.*'-1' is not a count"),
        ("A,3\nB,2.5", {}, "line 2.*'2.5' is not a count"),
        ("species,count\nA,many\nB,3", {}, "line 2.*'many'"),
        ("Acer rubrum,many\nB,3\nC,1", {}, "header or data"),
        ("1 0.75\n2 1.5", {}, "line 1.*'0.75' is not a count"),
        ("3\n1e999", {}, "too large"),
        ("r,a_r\n1,35\n2+,4", {}, r"line 3.*'2\+'"),
        ("r,a_r\n1,35\n1,4", {}, "second time"),
        ("A,1,200\nB,3\nC,4", {}, "line 1 has 3 cells"),
        ("species,x,y\nA,1,2\nB,3", {}, "line 3.*fewer cells"),
        ('A,3\n"B,4\nC,5\nD,1', {}, "line 2.*quotation mark"),
        ('species\nA\n"B\nC"\nA', {}, "quotation mark"),
        ("species,count\nA,3\n,5\nB,1", {}, "line 3.*label is empty"),
        ("A,3\nB,1\n\nspecies,count\nC,3\nD,1\nE,1", {}, "could start"),
        ("site,A,A\np,1,2\nq,1,2", {"layout": "species-columns"}, "repeats the name"),
        ("A, L.;3\nB, L.;1", {}, "option delimiter to 'semicolon'"),
        ("x A 1\nx B 1\ny A 2", {}, "one label or several"),
        ("Familie,Art,x,y,z\nf,A,1,2,0\nf,B,1,0,0", {"layout": "species-rows"}, "option label"),
        ("site,species,count\nx,A,1\n,B,1\ny,A,5", {"site": "x"}, "line 3.*empty"),
        ("pop,L1_1,L1_2\nx,152,156\ny,152,152", {}, r"\['L1_1', 'L1_2'\]"),
        (GENOTYPES, {"column": ["b_1", "b_2"]}, r"'\*\*\*\*'"),
        (STATIONS, {"layout": "species-columns", "exclude": ["Salt", "Heat"]}, "species to 'A:'"),
        (LOCI, {"where": {"locus": "F"}}, "'D', 'E'"),
        (LOCI, {"where": {"gene": "D"}}, "option where"),
        (TABLE, {"site": "east"}, "'north', 'south'"),
        (TABLE, {"column": 4}, "from 1 to 3"),
        (TABLE, {"exclude": "D"}, "not in the table"),
        (LONG, {"exclude": "D", "site": "north"}, "not in the table"),
        (TABLE, {"table": 2}, "file's 1 table"),
        ("species,count\nA,3\nB,\nspecies,count\nC,3", {}, "line 3.*empty"),
        ("site,m,A,B\nx,310,1,0\ny,420,5,4\nz,390,0,1", {"site": "y"}, "'m' may hold no"),
        ("site,A,B\nx,3,1\ny,2,0\nKeskiarvo,2.5,0.5", {}, "line 4.*'2.5'"),
        (TABLE, {"sheet": 1}, "xlsx"),
        (TABLE, {"layout": "wide"}, "layout must be one of"),
        (TABLE, {"encoding": "runes"}, "encoding"),
        ("3\n1", {"site": "north"}, "option site"),
    ],
)
def test_faults_are_named(text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


@pytest.mark.parametrize("text", [TABLE, LONG, "site,A,B\nnorth,1,1\nsouth,2,0"])
def test_sites_are_chosen_and_species_excluded(text):
    assert read(text, site="South") == {"A": 2}
    assert read(text, site=["north", "south"]) == AB
    assert read(text, exclude="B") == {"A": 3}
    assert read(text, exclude="north") == {"A": 2}


def test_one_line_says_how_the_file_was_read(tmp_path):
    path = tmp_path / "moths.csv"
    path.write_text("Moths\n\nspecies,count\nA,3\na,1\nTotal,4\n")
    assert str(read_counts(path)) == (
        "moths.csv: read as counts, n = 4, k = 2 (counts in column 'count'; species in column "
        "'species'; header on line 3; skipped 1 line of titles or comments; left out the total on "
        "line 6; 1 label told from another only by letter case)"
    )
    assert "no count on line 3" in str(read("count\n5\n\n2"))


def test_results_serve_as_counts_and_pickle():
    assert listed_counts(read("A,3\nB,1")) == (["A", "B"], [3, 1])
    assert listed_counts(read("3\n0\n1")) == (None, [3, 0, 1])
    for text in ("A,3\nB,1", "3\n1", "r a_r\n1 1\n3 1"):
        counts = pickle.loads(pickle.dumps(read(text)))
        assert (counts, str(counts), counts.n, counts.k) == (read(text), str(read(text)), 4, 2)


def test_standard_input_and_encodings(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("É\t3".encode("utf-8-sig"))))
    counts = read_counts("-")
    assert (counts.source, counts) == ("standard input", {"É": 3})
    assert read_counts(io.StringIO("\ufeffÉ,3")) == {"É": 3}
    for encoding, line in [("cp1252", 2), ("utf-16", 1)]:
        content = "A,1\nÉ,3".encode(encoding)
        with pytest.raises(ValueError, match=rf"line {line}.*option encoding.*{encoding}"):
            read_counts(io.BytesIO(content))
        assert read_counts(io.BytesIO(content), encoding=encoding) == {"A": 1, "É": 3}


def test_gzip():
    packed = gzip.compress(TABLE.encode())
    assert read_counts(io.BytesIO(packed)) == AB
    with pytest.raises(ValueError, match="damaged"):
        read_counts(io.BytesIO(packed[:-9]))


def test_data_frames():
    pd = pytest.importorskip("pandas")
    long, table = (pd.read_csv(io.StringIO(text)) for text in (LONG, TABLE))
    assert read_counts(long) == read_counts(table) == read_counts(table.set_index("species")) == AB
    assert read_counts(long[long["count"] < 2]) == {"A": 1, "B": 1}
    assert read_counts(long, site="south") == {"A": 2}
    seen = pd.Series(list("ABAA"))
    assert read_counts(seen) == read_counts(seen.value_counts()) == AB
    with pytest.raises(ValueError, match=r"DataFrame.*option missing"):
        read_counts(pd.DataFrame({"count": [3, None, 1]}))
