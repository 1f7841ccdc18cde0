"""Job files as other programs and editors write them."""

import pytest

JOB = """nodes:
  rows:
    type: rows
    schema: {text: string}
    rows:
      - [VALUE]
  out:
    type: csv_output
    input: rows
    path: out.csv
"""


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (r'"1\_000 é\Nx\_"', "1\u00a0000 é\u0085x\u00a0"),
        (r'"\_"', "\u00a0"),
        (r"'a\N\_'", r"a\N\_"),
        ("1\u00a0000", "1\u00a0000"),
        ("'\u00a0a'", "\u00a0a"),
        ("!!str 007", "007"),
        ("'!ENV'", "!ENV"),
    ],
)
def test_scalar_keeps_its_value(folder, value, expected):
    folder.write("job.yaml", JOB.replace("VALUE", value))
    folder.run()
    assert folder.rows() == [["text"], [expected]]


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_line_ends_keep_values_and_line_numbers(folder, line_end):
    folder.write("job.yaml", JOB.replace("\n", line_end))
    folder.run()
    assert folder.read("out.csv") == "text\nVALUE\n"
    folder.write("job.yaml", JOB.replace("path:", "paht:").replace("\n", line_end))
    assert "job.yaml:10:5" in folder.run(status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("out.csv", "!ENV OUT", 10, 'tag "!ENV" is not supported; remove it, write ${env.NAME}'),
        ("out.csv", "!ENV", 10, 'tag "!ENV"'),
        ("out.csv", "!ENV [OUT, out.csv]", 10, 'tag "!ENV"'),
        ("{text: string}", "!include {text: string}", 4, 'tag "!include"'),
        ("out.csv", "!!binary b3V0", 10, 'tag "!!binary"'),
        ("out.csv", "! out.csv", 10, 'tag "!"'),
        ("VALUE", r'"\N"', 6, r"write '\N' for a backslash"),
        ("VALUE", r'"a\0"', 6, "NUL character"),
        ("    path", "\u00a0 \u00a0 path", 10, "no-break space"),
        ("    path", "    \u00a0path", 10, "no-break space"),
        ("input: rows", "input:\u00a0rows", 10, "no-break space (U+00A0) in line 9"),
        ("path: ", "path: \u00a0", 10, "no-break space"),
        ("text: ", "text:\u00a0", 4, "no-break space"),
        ("- [VALUE]", "-\u00a0a", 6, "no-break space"),
        ("csv_output", "csv_output\u00a0", 8, "no-break space"),
    ],
)
def test_error_names_the_cause(folder, old, new, line, message):
    folder.write("job.yaml", JOB.replace(old, new))
    error = folder.run(status=2).stderr
    assert f"job.yaml:{line}:" in error
    assert message in error
