import io
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
import xlsxwriter

from exchangeable import read_counts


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


def written(rows):
    """As pandas writes a workbook, with 0 stored for every formula."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(rows):
            sheet.write_row(line, 0, row)
    return io.BytesIO(stream.getvalue())


def edited(source, old, new):
    stream = io.BytesIO()
    with zipfile.ZipFile(source) as before, zipfile.ZipFile(stream, "w") as after:
        assert any(old in before.read(name) for name in before.namelist())
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))
    return io.BytesIO(stream.getvalue())


def test_sheets_and_number_formats():
    rows = [["allele", "count"], [201, 3.0], ["0301", 1], ["Total", "=SUM(B2:B3)"]]
    book = workbook(Notes=[["Typed in 2000"]], Data=rows, Empty=[])
    book["Data"]["A2"].number_format = "0000"
    book["Data"]["XFD1000000"].number_format = "0.0"
    assert read_counts(saved(book)) == {"0201": 3, "0301": 1}
    book = workbook(First=[[3], [1]], Second=[[5]])
    with pytest.raises(ValueError, match=r"option sheet to 'First' \(n = 4, k = 2\) or 'Second'"):
        read_counts(saved(book))
    assert read_counts(saved(book), sheet="first") == [3, 1]
    with pytest.raises(ValueError, match="not a count"):
        read_counts(saved(workbook(Data=[[3], [1.234]])), thousands=".")


@pytest.mark.parametrize("write", [written, lambda rows: saved(workbook(Data=rows))])
@pytest.mark.parametrize(
    "rows",
    [
        [[5], ["=3+4"], [2], [1]],
        [["=3+4"], [5], [2], [1]],
        [["site", "A", "B"], ["x", 1, "=1+1"], ["y", 4, "=2+1"]],
        [["site", "A", "=Z1"], ["x", 1, 2], ["y", 4, 0]],
        [["species", "count"], ["A", 3], ["=Z1", 1], ["B", 1]],
    ],
)
def test_a_formula_that_was_never_calculated_is_refused(write, rows):
    with pytest.raises(ValueError, match="never calculated"):
        read_counts(write(rows))


def test_a_calculated_zero_is_a_count():
    calculated = edited(written([[5], ["=3-3"], [2]]), b' fullCalcOnLoad="1"', b"")
    assert read_counts(calculated) == [5, 0, 2]


@pytest.mark.parametrize("error", ["#REF!", "#NAME?", "#N/A"])
def test_an_error_cell_is_no_species(error):
    book = workbook(Data=[["species"], ["A"], [error], ["A"]])
    with pytest.raises(ValueError, match="line 3"):
        read_counts(saved(book))
    assert read_counts(saved(book), missing="skip") == {"A": 2}


@pytest.mark.parametrize("site", ["north", 7])
def test_merged_sites_cover_their_rows_and_merged_counts_are_not_doubled(site):
    rows = [["site", "species", "count"], [site, "A", 3], [None, "B", 1], ["south", "A", 9]]
    book = workbook(Data=rows)
    book["Data"].merge_cells("A2:A3")
    assert read_counts(saved(book), site=site) == {"A": 3, "B": 1}
    book["Data"].merge_cells("C2:C3")
    with pytest.raises(ValueError, match=r"line 3.*empty"):
        read_counts(saved(book))


def test_a_carriage_return_is_decoded():
    assert read_counts(written([["species"], ["A\r"], ["A"]])) == {"A": 2}


@pytest.mark.parametrize(
    "edit",
    [
        (b"</sheetData>", b""),
        (b"<v>5</v>", b"<v>five</v>"),
        (b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_or_strict_workbook_is_named(edit):
    for content in (edited(written([[5], [2]]), *edit), io.BytesIO(written([[5]]).read(200))):
        with pytest.raises(ValueError, match=r"no readable \.xlsx"):
            read_counts(content)


def test_threads_leave_the_warning_filters_as_they_were():
    content, filters = written([[5], [2]]).read(), list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_counts, map(io.BytesIO, [content] * 24))) == [[5, 2]] * 24
    assert warnings.filters == filters
