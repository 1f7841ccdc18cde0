"""A value beyond the sample has the same effect on inference as one within it."""

import pytest

ROW_COUNT = 60_000
SUM = {"type": "survive_fields", "operations": [{"function": "sum", "input": "v"}]}
MAX = {"type": "survive_fields", "operations": [{"function": "max", "input": "v"}]}
UNIQUE = {"type": "unique", "key": ["v"]}


def write_late_value(folder, common_value, late_values):
    rows = [common_value] * ROW_COUNT + late_values
    folder.write("in.csv", "k;v\n" + "".join(f"key;{value}\n" for value in rows))


@pytest.mark.parametrize(
    ("node", "common_value", "late_values", "expected"),
    [
        (SUM, "1,50", ["1.000,25"], ["91000.25"]),
        (SUM, "$2", ["$1,000.50"], ["121000.50"]),
        (SUM, "2", ["3 €"], ["120003"]),
        (MAX, "09:30", ["10:15"], ["10:15"]),
        (UNIQUE, "2.50", ["3"], ["2.50", "3"]),
    ],
)
def test_a_late_value_is_read(folder, node, common_value, late_values, expected):
    write_late_value(folder, common_value, late_values)
    folder.chain(node)
    folder.run()
    assert [row[-1] for row in folder.rows()[1:]] == expected


@pytest.mark.parametrize(
    ("node", "common_value", "late_values", "expected_message"),
    [
        (SUM, "$2.50", ["€3.00"], '"$" and "€"'),
        (SUM, "$2.50", ["TBD"], '"TBD"'),
        (MAX, "900", ["TBD"], '"TBD"'),
        (MAX, "Pending", ["900", "1200"], '"Pending"'),
        (MAX, "10:30", ["9:15"], "looks like dates or times"),
        (UNIQUE, "1.1", ["1.10"], '"1.1" and "1.10"'),
        (UNIQUE, "1.10", ["1.1"], '"1.1" and "1.10"'),
    ],
)
def test_a_late_value_is_refused(folder, node, common_value, late_values, expected_message):
    write_late_value(folder, common_value, late_values)
    folder.chain(node)
    result = folder.call("run", "job.yaml", status=2)
    assert expected_message in result.stderr


def test_a_late_currency_in_a_declared_column_is_refused(folder):
    write_late_value(folder, "$2.50", ["€3.00"])
    folder.chain(SUM, read={"types": {"v": "decimal"}})
    assert '"$" and "€"' in folder.run(status=1).stderr
