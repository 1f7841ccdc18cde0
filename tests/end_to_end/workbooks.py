"""Builds workbooks for tests, and reads them with Millrace."""

import io
import re
import zipfile

import openpyxl

MAIN_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
FIRST_SHEET = "xl/worksheets/sheet1.xml"


def create_workbook(*sheets, merged=()):
    """Each sheet is a list of rows. A cell is a value, or a tuple of a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"s{index}")
        for row_number, row in enumerate(rows, 1):
            for column, content in enumerate(row, 1):
                value, number_format = content if isinstance(content, tuple) else (content, "")
                if value is None and not number_format:
                    continue
                cell = sheet.cell(row_number, column, value)
                if number_format:
                    cell.number_format = number_format
    for cell_range in merged:
        book.worksheets[0].merge_cells(cell_range)
    return book


def get_parts(book):
    """The parts of an openpyxl workbook or of a file, by name."""
    source = book
    if isinstance(book, openpyxl.Workbook):
        source = io.BytesIO()
        book.save(source)
    with zipfile.ZipFile(source) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def share_strings(parts, strings=()):
    """Moves inline strings to a new shared string table that starts with `strings`, as Excel stores them."""
    indexes = {string: index for index, string in enumerate(strings)}

    def replace_cell(match):
        return f't="s"><v>{indexes.setdefault(match[1], len(indexes))}</v>'

    parts = {name: re.sub('t="inlineStr"><is>(.*?)</is>', replace_cell, text) for name, text in parts.items()}
    if "xl/sharedStrings.xml" in parts and not indexes:
        return parts
    name = "xl/_rels/workbook.xml.rels"
    if "sharedStrings" not in parts[name]:
        parts[name] = add_relationship(parts[name], "sharedStrings", "sharedStrings.xml")
    items = "".join(f"<si>{string}</si>" if string else "<si/>" for string in indexes)
    return parts | {"xl/sharedStrings.xml": f"<sst>{items}</sst>"}


def add_relationship(relationships, kind, target):
    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    return relationships.replace(
        "</Rel", f'<Relationship Id="{kind}" Type="{namespace}/{kind}" Target="{target}"/></Rel'
    )


def save_workbook(folder, book, name="in.xlsx"):
    """Takes an openpyxl workbook, or the result of get_parts."""
    with zipfile.ZipFile(folder.path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, text in (book if isinstance(book, dict) else get_parts(book)).items():
            archive.writestr(part, text)


def read_workbook(folder, book, *args, status=0, **settings):
    """Gives the rows as CSV or, with a status, the error. Without a book, reads what is on disk."""
    if book is not None:
        save_workbook(folder, book)
    source = {"type": "xlsx_input", "path": "in.xlsx"} | settings
    folder.job({"in": source, "out": {"type": "csv_output", "input": "in", "path": "out.csv"}})
    result = folder.run(*args, status=status)
    return result.stderr if status else folder.read("out.csv")
