import io
import pickle
import sys

import openpyxl
import pytest

from exchangeable import Abundances, read_counts
from exchangeable.partitions.abundances import listed_counts


def read(text, **options):
    return read_counts(io.BytesIO(text.encode()), **options)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return io.BytesIO(stream.getvalue())


AB = {"A": 3, "B": 1}
TREES = {"Acer rubrum": 3, "Quercus alba": 1}
TABLE = "species,north,south\nA,1,2\nB,1,0\nC,0,0"
LONG = "site,species,count\nnorth,A,1\nnorth,B,1\nsouth,A,2"


@pytest.mark.parametrize(
    ("text", "layout", "expected"),
    [
        ("40\n42", "counts", [40, 42]),
        ("1\n1\n1\n11", "counts", [1, 1, 1, 11]),
        ("count\n3\n0\n1", "counts", [3, 0, 1]),
        ("3\n4\nTotal: 7", "counts", [3, 4]),
        ("3\n4\nTotal\n7", "counts", [3, 4]),
        ("3.0\n1e+05\n1'200\n1,234,567\n１２", "counts", [3, 10**5, 1200, 1234567, 12]),
        ("count,notes\n3,checked\n1,checked", "counts", [3, 1]),
        ("3 1 4", "species-columns", [3, 1, 4]),
        ("A,3\nB,1\nC,0", "counts", AB),
        ("3;A\n1;B\n4;TOTAL", "counts", AB),
        ("species,count,percent\nA,3,75.0\nB,1,25.0\nSum,4,100", "counts", AB),
        ("word,count\nthe,5\nsum,2", "counts", {"the": 5, "sum": 2}),
        ("#python,3\n#,2\nb,1", "counts", {"#python": 3, "#": 2, "b": 1}),
        ('A,"1,200"\nB,1', "counts", {"A": 1200, "B": 1}),
        ("2402\t24\n0201\t20\n201\t1", "counts", {"2402": 24, "0201": 20, "201": 1}),
        ("allele,count\n2402,24\n1101,20", "counts", {"2402": 24, "1101": 20}),
        (
            "file\tlocus\tyear\nx.pop\tA\t2000\nA\tcount\n0201\t3\n1101\t1",
            "counts",
            {"0201": 3, "1101": 1},
        ),
        ('"","Var1","Freq"\n"1","A",3\n"2","B",1', "counts", AB),
        ("| species | count |\n|---|---|\n| A | 3 |\n| B | 1 |", "counts", AB),
        ("Acer rubrum 3\nQuercus alba 1", "counts", TREES),
        ("Species name  Count\nAcer rubrum   3\nQuercus alba  1\nTotal 4", "counts", TREES),
        ("      3 Acer rubrum\n      1 Quercus alba", "counts", TREES),
        (LONG + "\nTotal,A,3", "counts", AB),
        (LONG.replace(",", " "), "counts", AB),
        ("r,a_r\n0,9\n1,35\n2,0\n3,4\nTotal,39", "abundances", Abundances({1: 35, 3: 4})),
        ("n_j j\n35 1\n4 3", "abundances", Abundances({1: 35, 3: 4})),
        ("# r N_r\n1 1000000000000", "abundances", Abundances({1: 10**12})),
        ("individuals,number of species\n1,35\n3,4", "abundances", Abundances({1: 35, 3: 4})),
        ("A\nB\nA\nA", "observations", AB),
        ("Moths\n\nSPECIES\nA\nB\nA\nA", "observations", AB),
        ("the\nword\nthe", "observations", {"the": 2, "word": 1}),
        ("0201\n2402\n0201", "observations", {"0201": 2, "2402": 1}),
        ("species\nSp 1\nSp 2\nSp 1", "observations", {"Sp 1": 2, "Sp 2": 1}),
        ("species\nÉ a\nE\u0301\u00a0a ", "observations", {"É a": 2}),
        ("id,species,dbh\n1,A,12\n2,A,15\n3,B,11\n4,A,9", "observations", AB),
        ("genus,species\nA,alba\nB,alba\nA,alba", "observations", {"A alba": 2, "B alba": 1}),
        (TABLE, "species-rows", AB),
        ("species,2019,2020,Total\nA,1,2,3\nB,1,,1\n,2,2,4", "species-rows", AB),
        (
            "# An OTU table\n#OTU ID\tx\ty\tLineage\n7\t1\t2\tk;p\n9\t1\t0\tk;q",
            "species-rows",
            {"7": 3, "9": 1},
        ),
        ("site,elevation,A,B\n1,300,1,1\n2,400,2,0\nMean,350,1.5,0.5", "species-columns", AB),
        ('"Acer rubrum" "Quercus alba"\n"1" 1 1\n"2" 2 0', "species-columns", TREES),
    ],
)
def test_layouts_are_recognised(text, layout, expected):
    counts = read(text)
    assert counts.layout == layout
    assert counts == expected
    assert Abundances.from_counts(counts) == Abundances.from_counts(expected)


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        (
            "1 35\n2 4",
            r"'abundances'.*n = 43, k = 39.*'counts'.*n = 39, k = 2",
            {"layout": "abundances"},
            Abundances({1: 35, 2: 4}),
        ),
        (
            "individuals,species\n1,35\n2,4",
            "option layout",
            {"layout": "abundances"},
            Abundances({1: 35, 2: 4}),
        ),
        ("r\n1\n2", "no a_r.*option layout", {"layout": "counts"}, [1, 2]),
        ("j,n_j\n1,\n2,", "no a_r.*option layout", {"layout": "counts"}, [1, 2]),
        ("7,3\n9,1", "option layout", {"layout": "counts"}, {"7": 3, "9": 1}),
        ("allele\n12\n14\n12", "'observations'", {"layout": "observations"}, {"12": 2, "14": 1}),
        ("species,girth\nA,12\nA,15", "'observations'", {"layout": "observations"}, {"A": 2}),
        (
            "x,A,B\np,1,1\nq,2,0",
            "'species-rows'.*'species-columns'",
            {"layout": "species-columns"},
            AB,
        ),
        ("species,N,S\nA,1,2\nB,1,0", "option layout", {"layout": "species-rows"}, AB),
        ("species,visits,total\nA,2,3\nB,5,1", "option column", {"column": "total"}, AB),
        ("A;x\nA;y\nA;x\nB;z", r"column 1 \(k = 2\) or column 2 \(k = 3\)", {"column": "1"}, AB),
        ("moth,count\nA,1\nA,2\nB,1", "option label", {"label": "Moth"}, AB),
        ("moth\nA\nA\nB\nA", "line 1.*option header", {"header": True}, AB),
        ("B\nA\nA\nA", "line 1.*option header", {"header": False}, AB),
        ("moth,2019,2020\nA,1,2\nB,1,0", "option header", {"header": True}, AB),
        ("Moths\ncaught\n3\n1", "line 1.*line 2.*option skip", {"skip": 1}, [3, 1]),
        (
            "A;1.200\nB;1",
            "line 1.*'1.200'.*option thousands",
            {"thousands": "."},
            {"A": 1200, "B": 1},
        ),
        ("A,3\nC,NA\nB,1", "line 2.*option missing", {"missing": "skip"}, AB),
        ("name\nNA\nA\nA", "line 2.*'keep'", {"missing": "keep"}, {"NA": 1, "A": 2}),
        ("A, L.;3\nB, L.;1", "option delimiter", {"delimiter": ";"}, {"A, L.": 3, "B, L.": 1}),
        ("name\nA, L.\nA, L.", "option delimiter", {"delimiter": "none"}, {"A, L.": 2}),
        (
            "red oak 3\nred elm 1",
            "one label or several",
            {"layout": "counts"},
            {"red oak": 3, "red elm": 1},
        ),
        ("species\nA\nB", "every label", {"layout": "observations"}, {"A": 1, "B": 1}),
        ("site,A,B,wet\np,3,1,0.5", "'wet'.*'0.5'", {"exclude": "wet"}, AB),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(text, message, options, expected):
    with pytest.raises(ValueError, match=message):
        read(text)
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
        ("species,x,y\nA,1,2\nB,3", {}, "line 3 has 2 cells"),
        ('A,3\n"B,4\nC,5\nD,1', {}, "line 2.*quotation mark"),
        ("species,count\nA,3\n,5\nB,1", {}, "line 3.*label is empty"),
        ("A,3\nB,1\n\nspecies,count\nC,3\nD,1\nE,1", {}, "could start"),
        ("site,A,A\np,1,2\nq,1,2", {}, "repeats the name"),
        (TABLE, {"site": "east"}, "'north', 'south'"),
        (TABLE, {"column": 4}, "from 1 to 3"),
        (TABLE, {"exclude": "D"}, "not in the table"),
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


def test_one_line_says_how_the_file_was_read(tmp_path):
    path = tmp_path / "moths.csv"
    path.write_text("Moths\n\nspecies,count\nA,3\na,1\nTotal,4\n")
    assert str(read_counts(path)) == (
        "moths.csv: read as counts, n = 4, k = 2 (counts in column 'count'; species in column "
        "'species'; 1 label told from another only by letter case; header on line 3; "
        "skipped 1 line of titles or comments; left out the total on line 6)"
    )
    assert "line 5 equals the sum of the rest" in str(read("5\n3\n2\n1\n11"))
    assert "empty lines, starting with line 3" in str(read("count\n5\n\n2"))
    assert "empty" not in str(read("\ncount\n5\n# checked\n2\n\nTotal\n7\n"))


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


def test_workbooks():
    rows = [["allele", "count"], [201, 3.0], ["0301", 1], ["Total", "=SUM(B2:B3)"]]
    book = workbook(Notes=[["Typed in 2000"]], Data=rows, Empty=[])
    book["Data"]["A2"].number_format = "0000"
    assert read_counts(saved(book)) == {"0201": 3, "0301": 1}
    book = workbook(First=[[3], [1]], Second=[["species", "x", "y"], ["A", 1, "=1+1"]])
    with pytest.raises(ValueError, match=r"'First', 'Second'.*option sheet"):
        read_counts(saved(book))
    assert read_counts(saved(book), sheet="first") == [3, 1]
    with pytest.raises(ValueError, match=r"'=1\+1' is not a count"):
        read_counts(saved(book), sheet=2)
    with pytest.raises(ValueError, match="not a count"):
        read_counts(saved(workbook(Data=[[3], [1.234]])), thousands=".")
    with pytest.raises(ValueError, match=r"no readable \.xlsx"):
        read_counts(io.BytesIO(saved(book).read(200)))
