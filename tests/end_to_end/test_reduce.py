"""reduce against survive_fields, which other tests hold against a model."""

import random

import pytest
from conftest import SETTINGS, as_csv

ACTIONS = [
    "avg",
    "list",
    "set",
    "count",
    "first",
    "last",
    "max",
    "median",
    "min",
    "product",
    "stddev",
    "sum",
    "variance",
    "count_distinct",
    "most_frequent",
]


@pytest.mark.parametrize("settings", SETTINGS)
def test_groups_of_any_size_give_what_survive_fields_does(folder, settings):
    rng = random.Random(1)
    keys = rng.sample([[a, b] for a in ["", *map(str, range(40))] for b in ["", "x", "y" * 40]], 100)
    rows = [
        key
        + [
            rng.choice(["", "1", "-1"] if action == "product" else ["", "1.50", "1.5", "-7", "20.125"])
            for action in ACTIONS
        ]
        for key in keys
        for _ in range(rng.choice([1, 1, 2, 5, 30] * 5 + [6000]))
    ]
    folder.write("in.csv", as_csv([["a", "b", *ACTIONS], *rows]))
    folder.chain(
        {
            "type": "survive_fields",
            "key": ["a", "b"],
            "null_keys": "merge",
            "operations": [{"function": action, "input": action} for action in ACTIONS],
        }
    )
    folder.run()
    expected = folder.rows()
    folder.chain({"type": "reduce", "actions": {action: action for action in ACTIONS}})
    folder.run(*settings)
    assert folder.rows() == expected


@pytest.mark.parametrize("settings", SETTINGS[::2])
def test_one_key_that_comes_back_is_found_among_many_in_no_order(folder, settings):
    keys = [f"{i * 7919 % 300007:0>60}" for i in range(300000)]
    folder.chain({"type": "reduce", "actions": {"v": "sum"}})
    folder.write("in.csv", "k,v\n" + "".join(f"{key},1\n" for key in keys))
    assert "300,000 out" in folder.run(*settings).stderr
    keys[250000], keys[270000] = keys[17], keys[3]
    folder.write("in.csv", "k,v\n" + "".join(f"{key},1\n" for key in keys))
    assert "the key of row 18 comes back in row 250,001" in folder.run(*settings, status=1).stderr
