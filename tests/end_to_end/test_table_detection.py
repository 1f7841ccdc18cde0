"""Table detection in files that are larger than any sample, and in every way that a file can arrive."""

import gzip
import random

import pytest
from conftest import SETTINGS

ROW_COUNT = 40_000
SUM_AND_COUNT = {
    "type": "survive_fields",
    "operations": [{"output": "sum", "function": "sum", "input": "amount"}, {"output": "rows", "function": "count"}],
}


def make_amounts(minimum=1):
    generator = random.Random(1)
    return [generator.randrange(minimum, 1000) for _ in range(ROW_COUNT)]


def format_rows(amounts):
    return "".join(f"{index},customer {index},{amount}\n" for index, amount in enumerate(amounts))


def assert_result(folder, amounts, note, **arguments):
    for settings in (SETTINGS[0], SETTINGS[2]):
        assert note in folder.run(*settings, **arguments).stderr
        assert folder.read("out.csv") == f"sum,rows\n{sum(amounts)},{len(amounts)}\n"


@pytest.mark.parametrize("source", ["plain", "gzip", "utf-16", "stdin"])
@pytest.mark.parametrize("minimum", [1, -1000])
def test_total_and_note_are_skipped(folder, source, minimum):
    amounts = make_amounts(minimum)
    text = f"id,name,amount\n{format_rows(amounts)},Samtals,{sum(amounts)}\n\nSource: our own ledger\n"
    encoded = {"gzip": gzip.compress(text.encode(), 1), "utf-16": text.encode("utf-16")}
    folder.write("in.csv", encoded.get(source, text))
    folder.chain(SUM_AND_COUNT, read={"utf-16": {"encoding": "utf-16"}, "stdin": {"path": "-"}}.get(source))
    assert_result(folder, amounts, "skipped 1 total row", input=text)


def test_total_in_the_first_row_is_skipped(folder):
    amounts = make_amounts()
    folder.write("in.csv", f"id,name,amount\n,All,{sum(amounts)}\n{format_rows(amounts)}")
    folder.chain(SUM_AND_COUNT)
    assert_result(folder, amounts, "skipped 1 total row")


def test_subtotals_are_skipped_or_reported(folder):
    amounts = make_amounts()
    groups = [amounts[start : start + 10_000] for start in range(0, ROW_COUNT, 10_000)]
    text = "id,name,amount\n" + "".join(f"{format_rows(group)},,{sum(group)}\n" for group in groups)
    folder.write("in.csv", text)
    folder.chain(SUM_AND_COUNT)
    assert_result(folder, amounts, "skipped 4 total rows")
    folder.write("in.csv", gzip.compress(text.encode(), 1))
    assert "in.csv:10002: in: this row is a subtotal" in folder.run(status=1).stderr


def test_late_repeated_header_is_skipped(folder):
    amounts = make_amounts()
    folder.write("in.csv", 2 * f"id,name,amount\n{format_rows(amounts)}")
    folder.chain(SUM_AND_COUNT)
    assert_result(folder, 2 * amounts, "skipped 1 repeated header")


def test_late_side_note_becomes_a_column(folder):
    rows = "Ann,Leeds,,\n" * ROW_COUNT
    folder.write("in.csv", f"name,town,,\n{rows}Bo,York,,moved\n{rows}")
    folder.chain()
    folder.run()
    assert folder.rows()[0] == ["name", "town", "column_4"]
    assert folder.rows()[ROW_COUNT + 1] == ["Bo", "York", "moved"]


def test_column_of_a_file_beyond_the_sample_is_added(folder):
    folder.write("parts/1.csv", "id,name,amount\n" + format_rows(make_amounts()))
    folder.write("parts/2.csv", "town,id\nEly,7\n")
    folder.chain(read={"path": "parts/*.csv"})
    folder.run()
    header, *rows = folder.rows()
    assert header == ["id", "name", "amount", "town"]
    assert rows[-1] == ["7", "", "", "Ely"]
    assert len(rows) == ROW_COUNT + 1


def test_late_stray_quotes_are_reported(folder):
    folder.write("in.csv", f'id,name,amount\n{format_rows(make_amounts())}1,"Ann,5\n2,Bo 6",7\n')
    folder.chain()
    assert f"in.csv:{ROW_COUNT + 2}: in: a quote in" in folder.run(status=1).stderr


SERIES_ROWS = "".join(f"{2000 + index // 12}-{index % 12 + 1:02}-01,{index % 7}\n" for index in range(150))


@pytest.mark.parametrize(
    "text",
    [
        f"code,label,unit\nrain,Rain,mm\nB2,Snow,cm\nC3,Wind,knots\n\nOBSERVATIONS\nday,rain\n{SERIES_ROWS}",
        f"day,rain\nCode,L55\nUnit,mm\nRelease,17-08-2022\nNotes,\n{SERIES_ROWS}",
        f"day,rain\n{SERIES_ROWS}Fonte,Observatory\n",
    ],
    ids=["legend", "attributes", "source"],
)
def test_metadata_of_a_long_series_is_skipped(folder, text):
    folder.write("in.csv", text)
    folder.chain()
    folder.run()
    assert folder.read("out.csv") == f"day,rain\n{SERIES_ROWS}"


def test_a_short_table_above_a_long_one_is_not_skipped(folder):
    folder.write("in.csv", f"name,town,amount\nAnn,Ely,1\nBo,York,2\nCy,Hull,4\n\nday,rain\n{SERIES_ROWS}")
    folder.chain()
    assert "skip_" in folder.run(status=1).stderr


@pytest.mark.parametrize("seed", range(30))
def test_random_records_that_add_up_by_chance_are_kept(folder, seed):
    rng = random.Random(seed)
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", ""]
    rows = [[rng.choice(names), str(rng.randint(-20, 20))] for _ in range(2000)] + [["Total Wine", "1234"]]
    folder.write("in.csv", "name,amount\n" + "".join(f"{name},{amount}\n" for name, amount in rows))
    folder.chain()
    folder.run()
    assert folder.rows()[1:] == rows


def test_many_footnotes_below_a_table_with_sections_are_skipped(folder):
    table = "mode,a,b,c\nAir,,,\nJets,5,3,9\nGliders,2,8,1\nWater,,,\nBoats,4,1,7\n"
    folder.write("in.csv", table + "\n" + "Note: these figures are provisional,,,\n" * 80)
    folder.chain()
    assert "skipped 80 notes" in folder.run().stderr
    assert folder.read("out.csv") == table


WORDS = ["Ann", "Bo", "Leeds", "York", "open", "closed", "red", "Mill", "apple", "North"]
GENERATORS = {
    "id": lambda rng, index: str(index + 1),
    "name": lambda rng, index: rng.choice(WORDS),
    "note": lambda rng, index: " ".join(rng.choices(WORDS, k=rng.randint(1, 8))),
    "price": lambda rng, index: rng.choice(["10", "20", "30", "50"]),
    "amount": lambda rng, index: f"{rng.randint(-2000, 9000) / 100:.2f}",
    "day": lambda rng, index: f"2024-0{rng.randint(1, 9)}-1{rng.randint(0, 9)}",
    "code": lambda rng, index: f"C{rng.randint(100, 999)}",
}


def test_random_tables_are_copied_or_rarely_refused(folder):
    rng = random.Random(1)
    folder.chain()
    refusal_count = 0
    for _ in range(200):
        names = rng.sample(list(GENERATORS), rng.randint(1, 6))
        null_share = rng.choice([0, 0.1, 0.3])
        rows = [
            ["" if rng.random() < null_share else GENERATORS[name](rng, index) for name in names]
            for index in range(rng.choice([1, 2, 3, 5, 15, 40]))
        ]
        text = "".join(",".join(row) + "\n" for row in [names, *rows] if any(row))
        folder.write("in.csv", text)
        if folder.start("-q").wait() == 0:
            assert folder.read("out.csv") == text
        else:
            refusal_count += 1
    assert refusal_count <= 4
