"""No altered form of a secret reaches a message, a log, a rejected row's error_message or an event."""

import json
from urllib.parse import quote
from xml.sax.saxutils import escape

import pytest

SECRETS = ["Sup3rSecret\n", "Sup3r\\Secret", 'Sup3r"Secret', " Sup3r \t Secret", "'Sup3r&né%Secret\\n"]
SECRET_ROW = {"type": "rows", "schema": {"v": "string"}, "rows": [["${env.TOKEN}"]]}


def run_logged(folder, secret, texts):
    """Returns what log_rows prints for `texts` while `secret` is in use."""
    rows = {"type": "rows", "schema": {"v": "string"}, "rows": [[text] for text in texts]}
    folder.job({"secret": SECRET_ROW, "rows": rows, "log": {"type": "log_rows", "input": "rows", "limit": 100}})
    return folder.run(env={"TOKEN": secret}).stdout


@pytest.mark.parametrize("secret", SECRETS)
def test_escaped_trimmed_and_truncated_forms_are_masked(folder, secret):
    forms = [
        json.dumps(secret),
        json.dumps(json.dumps(secret)),
        quote(secret),
        escape(secret, {'"': "&quot;", "'": "&#39;"}),
        secret.replace('"', '""').replace("'", "''"),
        " ".join(secret.split()),
        secret.upper(),
        secret[:-3] + "...",
        "..." + secret[3:],
    ]
    output = run_logged(folder, secret, forms)
    assert output.count("${env.TOKEN}") == len(forms), output
    assert "up3" not in output.lower() and "ecr" not in output.lower(), output


def test_one_line_of_a_long_secret_is_masked(folder):
    lines = ["MIIEvQIBADANBgkqhkiG9w0B", "AQEFAASCBKcwggSjAgEAAoIB"]
    assert "AQEF" not in run_logged(folder, "\n".join(lines), lines[1:])


def test_unrelated_text_is_not_masked(folder):
    texts = ["data", "/srv/other", "customers.csv", "srv data"]
    assert "env.TOKEN" not in run_logged(folder, "/srv/data/customers", texts)


@pytest.mark.parametrize("secret", SECRETS)
def test_lists_rejects_catchers_and_events_are_masked(folder, secret):
    folder.job(
        {
            "secret": SECRET_ROW,
            "list": {
                "type": "survive_fields",
                "input": "secret",
                "operations": [{"input": "v", "function": "list_object"}],
            },
            "log": {"type": "log_rows", "input": "list"},
            "cast": {"type": "formula", "input": "list", "columns": {"n": "v::string::int"}, "die_on_error": False},
            "messages": {"type": "select", "input": "cast.reject", "columns": ["error_message"]},
            "rejects": {"type": "csv_output", "input": "messages", "path": "rejects.csv"},
            "catcher": {"type": "log_catcher"},
            "caught": {"type": "csv_output", "input": "catcher", "path": "caught.csv"},
        }
    )
    done = folder.run("--events", "events.jsonl", env={"TOKEN": secret})
    for text in [done.stdout, done.stderr, *map(folder.read, ["rejects.csv", "caught.csv", "events.jsonl"])]:
        assert "${env.TOKEN}" in text and "Sup3r" not in text and "Secret" not in text, text
