"""Reading workbooks as other programs and people write them."""

import datetime
import re

import openpyxl
import pytest
from conftest import SETTINGS, as_csv
from openpyxl.chart import BarChart
from openpyxl.worksheet.table import Table
from workbooks import (
    FIRST_SHEET,
    MAIN_NAMESPACE,
    add_relationship,
    create_workbook,
    get_parts,
    read_workbook,
    save_workbook,
    share_strings,
)

HEADER = ["name", "town", "amount"]
RECORDS = [["Ann", "Leeds", 120], ["Bo", "York", 35], ["Cy", "Hull", 61], ["Di", "Ely", 47]]


def format_csv(rows):
    return as_csv(rows, lineterminator="\n")


def create_raw_workbook(cells, string="<t>x</t>", format_id=0):
    """One record of an id and the given cell, whose style 1 has the number format `format_id`."""
    parts = get_parts(create_workbook([["a"]]))
    header = "".join(f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in ("id", "v"))
    rows = f"<row>{header}</row><row><c><v>1</v></c>{cells}</row>"
    parts[FIRST_SHEET] = f'<worksheet xmlns="{MAIN_NAMESPACE}"><sheetData>{rows}</sheetData></worksheet>'
    parts["xl/styles.xml"] = f'<styleSheet><cellXfs><xf/><xf numFmtId="{format_id}"/></cellXfs></styleSheet>'
    return share_strings(parts, ["", string])


@pytest.mark.parametrize(
    "value, number_format, expected",
    [
        (2494, "00000", "02494"),
        (123456, "00000", "123456"),
        (12345678, "000-00-0000", "012-34-5678"),
        (7, '"INV-"0000', "INV-0007"),
        (24941234, r"[<=99999]00000;00000\-0000", "02494-1234"),
        (2494, r"[<=99999]00000;00000\-0000", "02494"),
        (2.5, "00000", "2.5"),
        (5, "00.00", "5"),
        (5, "0 m", "5"),
        (1234.5, '#,##0.00 "days"', "1234.5"),
        (1.25, "[h]:mm:ss", "30:00:00"),
        (100.5, "[h]:mm", "2412:00:00"),
        (0.5, "mm:ss.000", "12:00:00"),
        (45382.5, "h:mm", "2024-03-31 12:00:00"),
        (45382, "[$-409]mmm", "2024-03-31"),
        (45382, "ว/ด/ปปปป", "2024-03-31"),
        (2958465, "yyyy-mm-dd", "9999-12-31"),
        (59, "yyyy-mm-dd", "1900-02-28"),
    ],
)
def test_number_formats(folder, value, number_format, expected):
    book = create_workbook([["id", "v"], [1, (value, number_format)]])
    assert read_workbook(folder, book) == f"id,v\n1,{expected}\n"


@pytest.mark.parametrize(
    "format_id, serial, expected",
    [
        *[(format_id, 0.5, "12:00:00") for format_id in (34, 55, 56, 75)],
        *[(format_id, 45382, "2024-03-31") for format_id in (34, 55, 56, 71, 81)],
        (79, 1.25, "30:00:00"),
    ],
)
def test_builtin_formats_of_asian_locales(folder, format_id, serial, expected):
    book = create_raw_workbook(f'<c s="1"><v>{serial}</v></c>', format_id=format_id)
    assert read_workbook(folder, book) == f"id,v\n1,{expected}\n"


@pytest.mark.parametrize(
    "cell, string, expected",
    [
        ('<c t="s"><v> 1\n</v></c>', "<t>x</t>", "x"),
        ('<c t="s"><v>1</v></c>', "<t>_xD83D__xDE00_ _xD83D_</t>", "😀 _xD83D_"),
        ('<c t="s"><v>1</v></c>', "<r><rPr><b/></rPr><t>東</t></r><r><t>京</t></r><rPh><t>トウ</t></rPh>", "東京"),
        ("<c><v> 1.50 </v></c>", "", "1.5"),
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "", "#DIV/0!"),
        ('<c t="d"><v>2024-03-31T00:00:00.000Z</v></c>', "", "2024-03-31"),
        ('<c t="d"><v>2024-03-31T09:04:59.99999999999</v></c>', "", "2024-03-31 09:05:00"),
        ('<c t="d"><v>09:05:00.00000000000319725</v></c>', "", "09:05:00"),
    ],
)
def test_cell_encodings(folder, cell, string, expected):
    assert read_workbook(folder, create_raw_workbook(cell, string or "<t>unused</t>")) == f"id,v\n1,{expected}\n"


def test_missing_shared_string_is_an_error(folder):
    assert 'no shared string "x"' in read_workbook(folder, create_raw_workbook('<c t="s"><v>x</v></c>'), status=1)


def test_text_cells_stay_text(folder):
    assert (
        read_workbook(folder, create_workbook([["k", "code"], ["a", "1E3"], ["b", "205"]])) == "k,code\na,1E3\nb,205\n"
    )


def use_backslashes(parts):
    return {name.replace("/", "\\"): text.replace("/worksheets/", "\\worksheets\\") for name, text in parts.items()}


def use_strict_namespaces(parts):
    pattern = r"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    return {name: re.sub(pattern, r"purl.oclc.org/ooxml/\1", text) for name, text in parts.items()}


def use_prefixes(parts):
    return parts | {FIRST_SHEET: re.sub(r"<(/?)", r"<\1x:", parts[FIRST_SHEET]).replace("xmlns=", "xmlns:x=")}


def omit_references(parts):
    return parts | {FIRST_SHEET: re.sub(r' r="\w+"', "", parts[FIRST_SHEET])}


@pytest.fixture(scope="module")
def large_table():
    """Records, and the parts of a workbook where a total and many formatted blank rows follow them."""
    records = [[f"person {i}", f"town {i % 7}", i % 97] for i in range(12_000)]
    blank_rows = [[(None, "0.00")] * 3] * 6_000
    total = ["All", None, f"=SUM(C2:C{len(records) + 1})"]
    return records, share_strings(get_parts(create_workbook([HEADER, *records, total, *blank_rows])))


@pytest.mark.parametrize("transform", [use_backslashes, use_strict_namespaces, use_prefixes, omit_references])
def test_end_of_large_sheet_in_each_dialect(folder, large_table, transform):
    records, parts = large_table
    assert read_workbook(folder, transform(parts), skip_last=2) == format_csv([HEADER, *records[:-1]])


def test_end_of_large_sheet(folder, large_table):
    records, parts = large_table
    assert read_workbook(folder, parts) == format_csv([HEADER, *records])
    assert read_workbook(folder, parts, skip_last=101) == format_csv([HEADER, *records[:-100]])


@pytest.mark.parametrize("epoch", [openpyxl.utils.datetime.WINDOWS_EPOCH, openpyxl.utils.datetime.MAC_EPOCH])
def test_titles_and_types_at_any_thread_count(folder, epoch):
    titles = [[None, "Sales report"], [], [None, "name", "day", "amount", "time", "ok"]]
    records = [[None, f"n{i}", datetime.date(2024, 3, 31), i + 0.1, datetime.time(9, 5), True] for i in range(3000)]
    book = create_workbook([*titles, *records, [None, "last", datetime.date(2024, 4, 1), 1e-7, None, False, "note"]])
    book.epoch = epoch
    save_workbook(folder, book)
    for settings in SETTINGS:
        lines = read_workbook(folder, None, *settings).splitlines()
        assert lines[:2] == ["name,day,amount,time,ok,column_6", "n0,2024-03-31,0.1,09:05:00,true,"]
        assert lines[3000:] == ["n2999,2024-03-31,2999.1,09:05:00,true,", "last,2024-04-01,0.0000001,,false,note"]


def test_damaged_workbook_is_an_error(folder, large_table):
    save_workbook(folder, large_table[1])
    content = (folder.path / "in.xlsx").read_bytes()
    for damaged in (content[:-500], content[:50_000] + bytes([content[50_000] ^ 1]) + content[50_001:]):
        folder.write("in.xlsx", damaged)
        assert "damaged" in read_workbook(folder, None, status=1)


def test_workbook_is_not_read_as_csv(folder):
    assert "xlsx_input" in read_workbook(folder, create_workbook([HEADER]), type="csv_input", status=1)


def test_formula_without_result_is_a_bad_row(folder):
    book = create_workbook([HEADER, ["Ed", "Ely", "=1+1"], *RECORDS])
    assert "in.xlsx[s0]:2: in: the cell C2 has a formula" in read_workbook(folder, book, status=1)


def test_empty_columns_keep_their_positions(folder):
    assert read_workbook(folder, create_workbook([["Ref", "Ref. no"], [None, 1]])) == "Ref,Ref. no\n,1\n"
    schema = dict.fromkeys(["note", "name", "city"], "string")
    book = create_workbook([[None, "Ann", "Leeds"]])
    assert read_workbook(folder, book, header=False, schema=schema) == "note,name,city\n,Ann,Leeds\n"


def test_default_sheet_is_the_first_visible_one_with_a_value(folder):
    book = create_workbook([["hidden"], [1]], [], [HEADER, *RECORDS])
    book["s0"].sheet_state = "hidden"
    book.create_chartsheet("chart", 0).add_chart(BarChart())
    assert read_workbook(folder, book) == format_csv([HEADER, *RECORDS])
    assert '"chart" is a chart' in read_workbook(folder, book, sheet="chart", status=1)


def test_cover_sheet_is_an_error(folder):
    book = create_workbook([["Exported from the ledger"], ["2024-03-31"]], [HEADER, *RECORDS])
    assert 'set sheet to the one to read, such as "s1"' in read_workbook(folder, book, status=1)
    assert read_workbook(folder, create_workbook([["Full name"], ["Ann Lee"]], [HEADER])) == "Full name\nAnn Lee\n"


def test_all_sheets_are_united_by_name(folder):
    book = create_workbook([["a", "n"], ["x", 1]], [["a", "n"], ["secret", 2]], [], [["n", "b", "a"], [3, "z", "y"]])
    book["s1"].sheet_state = "veryHidden"
    assert read_workbook(folder, book, sheet="*") == "a,n,b\nx,1,\ny,3,z\n"
    assert read_workbook(folder, book, sheet="*", include_hidden=True) == "a,n,b\nx,1,\nsecret,2,\ny,3,z\n"


def test_files_are_united_by_name(folder):
    save_workbook(folder, create_workbook([["a", "n"], ["x", 1]]), "1.xlsx")
    save_workbook(folder, create_workbook([["n", "b", "a"], [3, "z", "y"]]), "2.xlsx")
    assert read_workbook(folder, None, path="*.xlsx") == "a,n,b\nx,1,\ny,3,z\n"


def test_many_sheets_share_their_strings(folder):
    sheets = [[[f"text {sheet} {row}", row * row % 89] for row in range(50)] for sheet in range(30)]
    save_workbook(folder, share_strings(get_parts(create_workbook(*[[["a", "n"], *rows] for rows in sheets]))))
    for settings in SETTINGS:
        assert read_workbook(folder, None, *settings, sheet="*") == format_csv(sum(sheets, [["a", "n"]]))


def test_each_sheet_must_have_the_schemas_columns(folder):
    book = create_workbook([["id", "Amount"], [1, 2]], [["id", "Amt"], [3, 4]])
    error = read_workbook(folder, book, status=1, sheet="*", schema={"id": "int32", "Amount": "int32"})
    assert 'in.xlsx[s1]: in: no column "Amount"' in error


def test_note_beside_a_record_is_no_header(folder):
    records = [[f"Person {letter}", f"{letter}@x.example"] for letter in "abcdefghijklmnopqrst"]
    records[11] += ["call back", "urgent"]
    read_workbook(folder, create_workbook([["name", "email"], *records]))
    assert [[cell for cell in row if cell] for row in folder.rows()[1:]] == records


@pytest.mark.parametrize("corner", ["E1", "E4", "D3", "G9"])
def test_summary_beside_the_table_adds_no_record(folder, corner):
    book = create_workbook([HEADER, *RECORDS * 2])
    for index, (label, count) in enumerate([("Town", "Count"), ("Leeds", 2), ("York", 2), ("Hull", 2)] * 2):
        first_cell = book["s0"][corner].offset(row=index + index // 4 * 6)
        first_cell.value = label
        first_cell.offset(column=1).value = count
    read_workbook(folder, book)
    assert [row[:3] for row in folder.rows()] == [list(map(str, row)) for row in [HEADER, *RECORDS * 2]]


def test_long_table_beside_the_table_is_an_error(folder):
    side_rows = [[None] * 4 + [f"item {i}"] for i in range(25)]
    book = create_workbook([HEADER, *RECORDS * 5, *side_rows])
    assert "set range" in read_workbook(folder, book, status=1)
    assert read_workbook(folder, book, range="A:C") == format_csv([HEADER, *RECORDS * 5])


def test_spacer_columns_are_part_of_the_table(folder):
    book = create_workbook(
        [["name", None, "a", "b"], ["Ann", None, 1, 20], ["Bo", None, None, None], ["Cy", None, 5, 7]]
    )
    assert read_workbook(folder, book) == "name,column_2,a,b\nAnn,,1,20\nBo,,,\nCy,,5,7\n"


def test_header_of_merged_cells(folder):
    header = [["region", "2023", None, "2024"], [None, "units", "value", "units", "value"]]
    book = create_workbook([*header, ["North", 1, 2, 3, 4], ["South", 5, 6, 7, 8]], merged=["A1:A2", "B1:C1", "D1:E1"])
    expected = "region,2023 units,2023 value,2024 units,2024 value\nNorth,1,2,3,4\nSouth,5,6,7,8\n"
    assert read_workbook(folder, book) == expected


@pytest.mark.parametrize(
    "mode, expected", [("auto", "1001,Ann,77,ink,"), ("fill", "1001,Ann,77,ink,15"), ("first", ",,,ink,")]
)
def test_merged_key_is_repeated_and_merged_amount_is_not(folder, mode, expected):
    rows = [[1001, "Ann", 77, "pen", 15], [None, None, None, "ink"], [1002, "Bo", 78, "pad", 9]]
    header = ["order", "customer", "customer no.", "item", "postage"]
    book = create_workbook([header, *rows], merged=["A2:A3", "B2:B3", "C2:C3", "E2:E3"])
    assert read_workbook(folder, book, merged_cells=mode).splitlines()[2] == expected


def test_merged_cells_cross_pieces(folder):
    records = [[f"group {i // 700}", i * i % 1009] for i in range(2800)]
    book = create_workbook([["key", "n"], *records], merged=[f"A{row}:A{row + 699}" for row in range(2, 2800, 700)])
    save_workbook(folder, book)
    for settings in SETTINGS:
        assert read_workbook(folder, None, *settings) == format_csv([["key", "n"], *records])


def test_sheet_without_header(folder):
    expected = format_csv([["column_1", "column_2", "column_3"], *RECORDS])
    assert read_workbook(folder, create_workbook(RECORDS)) == expected


@pytest.mark.parametrize(
    "rows",
    [
        [*RECORDS, ["Total", None, 263]],
        [*RECORDS, ["Everyone", "anywhere", "=SUM(C2:C5)"], [], ["Source: the ledger of 2024"]],
        [*RECORDS[:2], [None, None, "=SUBTOTAL(9,C2:C3)"], *RECORDS[2:], [None, None, "=SUBTOTAL(9,$C$5:$C$6)"]],
    ],
)
def test_totals_and_notes_are_no_records(folder, rows):
    assert read_workbook(folder, create_workbook([HEADER, *rows])) == format_csv([HEADER, *RECORDS])


def test_running_total_is_a_record(folder):
    rows = [[*record, f"=SUM(C$2:C{number})"] for number, record in enumerate(RECORDS, 2)]
    book = create_workbook([[*HEADER, "balance"], *rows])
    schema = {"name": "string", "town": "string", "amount": "int32"}
    assert read_workbook(folder, book, schema=schema) == format_csv([HEADER, *RECORDS])


def test_settings_turn_detection_off(folder):
    rows = [HEADER, *RECORDS, ["Total", None, 263]]
    book = create_workbook([["Report"], [], *rows])
    assert read_workbook(folder, book, skip_rows=2, skip_last=0) == format_csv(rows)
    assert read_workbook(folder, book, range="A3:C8") == format_csv(rows)
    assert read_workbook(folder, book, range="A3:C7", skip_last=1) == format_csv(rows[:-2])


def test_defined_table_gives_header_and_totals(folder):
    above = [["by", "Ann", "today"], ["for", "Bo", "soon"]]
    book = create_workbook([*above, HEADER, *RECORDS, ["Mean", "n/a", 65.75], ["thanks"]])
    book["s0"].add_table(Table(displayName="Sales", ref="A3:C8", totalsRowCount=1))
    assert read_workbook(folder, book) == format_csv([HEADER, *RECORDS])


def test_grand_total_of_a_pivot_table_is_no_record(folder):
    parts = get_parts(create_workbook([["year", "(All)"], [], HEADER, *RECORDS, ["All", "all", 65.75]]))
    items = '<rowItems><i/><i/><i/><i/><i t="grand"/></rowItems>'
    parts["xl/pivot.xml"] = (
        f'<pivotTableDefinition><location ref="A3:C8" firstDataRow="1"/>{items}</pivotTableDefinition>'
    )
    relationships = add_relationship("<Relationships></Relationships>", "pivotTable", "../pivot.xml")
    parts["xl/worksheets/_rels/sheet1.xml.rels"] = relationships
    assert read_workbook(folder, parts) == format_csv([HEADER, *RECORDS])


def test_charges_below_a_subtotal_are_no_records(folder):
    records = [["id", *HEADER], *[[index, *record] for index, record in enumerate(RECORDS)]]
    charges = [[None, None, "Net", "=SUM(D2:D5)"], [None, None, "Freight", 9], [None, None, "Due", "=SUM(D6:D7)"]]
    assert read_workbook(folder, create_workbook(records + charges)) == format_csv(records)


def test_several_defined_tables_are_an_error(folder):
    book = create_workbook([HEADER, *RECORDS, [], HEADER, *RECORDS[:2]])
    book["s0"].add_table(Table(displayName="First", ref="A1:C5"))
    book["s0"].add_table(Table(displayName="Second", ref="A7:C9"))
    assert "set range to one of A1:C5, A7:C9" in read_workbook(folder, book, status=1)
    assert read_workbook(folder, book, range="A7:C9") == format_csv([HEADER, *RECORDS[:2]])


def test_second_table_below_is_an_error(folder):
    second = [["product", "price", "stock"], ["pen", 1.5, 40], ["ink", 7.25, 12]]
    book = create_workbook([HEADER, *RECORDS, ["Total", None, "=SUM(C2:C5)"], [], *second])
    assert "set skip_last to 4" in read_workbook(folder, book, status=1)
    assert read_workbook(folder, book, skip_last=4) == format_csv([HEADER, *RECORDS])


def test_title_merged_across_all_columns_is_no_group(folder):
    rows = [["Forecast"], [None, "low", None, "high"], ["North", 1, 7, 3, 4], ["South", 5, 2, 9, 8]]
    book = create_workbook(rows, merged=["A1:E1", "B2:C2", "D2:E2"])
    assert read_workbook(folder, book) == "column_1,low,column_3,high,column_5\nNorth,1,7,3,4\nSouth,5,2,9,8\n"
