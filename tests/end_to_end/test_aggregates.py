"""Every aggregate function against a plain model of the manual, on seeded random rows."""

import json
import math
import random
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal, getcontext
from fractions import Fraction

import pytest
from conftest import SETTINGS, as_csv

getcontext().prec = 5000


def scale(number):
    return -number.as_tuple().exponent


def text(value):
    if isinstance(value, Decimal):
        return format(abs(value) if value == 0 else value, "f")
    return "" if value is None else str(value)


def quotient(dividend, divisor):
    result = (dividend / divisor).quantize(Decimal(1).scaleb(-scale(dividend) - 16), ROUND_HALF_UP)
    return result.quantize(Decimal(1).scaleb(-max(scale(result.normalize()), scale(dividend))))


def variance(values, lost):
    n = len(values)
    if n <= lost:
        return None
    dividend = n * sum(v * v for v in values) - sum(values) ** 2
    return quotient(dividend, n * (n - lost)) if isinstance(dividend, Decimal) else dividend / (n * (n - lost))


def deviation(values, lost):
    exact = variance([Fraction(v) for v in values], lost)
    return None if exact is None else math.sqrt(exact)


def in_order(values):
    return sorted(values, key=lambda v: (v, scale(v) if isinstance(v, Decimal) else 0))


def middle_sum(values):
    return in_order(values)[(len(values) - 1) // 2] + in_order(values)[len(values) // 2]


ANY = {
    "min": min,
    "max": max,
    "first": lambda values: values[0],
    "last": lambda values: values[-1],
    "median_low": lambda values: in_order(values)[(len(values) - 1) // 2],
    "list": lambda values: ",".join(map(text, values)),
    "set": lambda values: ",".join(map(text, sorted(Counter(values)))),
    "max_length": lambda values: max(values, key=lambda v: len(text(v))),
    "min_length": lambda values: min(values, key=lambda v: len(text(v))),
    "most_frequent": lambda values: Counter(values).most_common(1)[0][0],
    "list_object": lambda values: (
        "[" + ",".join(json.dumps(v, ensure_ascii=False) if isinstance(v, str) else text(v) for v in values) + "]"
    ),
}
EXACT = {
    "sum": sum,
    "avg": lambda values: quotient(sum(values), len(values)),
    "median": lambda values: quotient(middle_sum(values), 2),
    "variance": lambda values: variance(values, 1),
    "variance_pop": lambda values: variance(values, 0),
    "stddev": lambda values: deviation(values, 1),
    "stddev_pop": lambda values: deviation(values, 0),
}
FLOAT = {
    "sum": lambda values: float(sum(Decimal(repr(v)) for v in values)),
    "avg": lambda values: math.fsum(values) / len(values),
    "median": lambda values: middle_sum(values) / 2,
    "variance": lambda values: variance([Fraction(v) for v in values], 1),
    "stddev_pop": lambda values: deviation(values, 0),
    "min": min,
    "product": math.prod,
}


def some_decimal(rng):
    return Decimal(rng.randint(-1, 3) * rng.randrange(10 ** rng.choice([1, 1, 3, 18, 19, 40]))).scaleb(
        -rng.choice([0, 1, 2, 20])
    )


def some_text(rng):
    return "".join(rng.choices('ab é€,"\\\n', k=rng.choice([1, 1, 2, 8, 15, 16, 24, 120])))


KINDS = {
    "int64": (lambda rng: Decimal(rng.randint(-9, 9) * rng.choice([1, 1, 10**15])), ANY | EXACT),
    "decimal": (some_decimal, ANY | EXACT),
    "float64": (lambda rng: round(rng.uniform(-2, 3), rng.choice([1, 3, 17])), FLOAT),
    "string": (some_text, ANY),
}


def agrees(got, expected):
    if isinstance(expected, float | Fraction):
        return math.isclose(float(got), expected, rel_tol=1e-11, abs_tol=1e-300)
    return got == text(expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_functions(folder, kind, seed):
    rng = random.Random(seed)
    make, functions = KINDS[kind]
    rows = [
        (int(rng.paretovariate(0.4)) % 97, None if rng.random() < 0.2 else make(rng), rng.choice([None, 1, 2, 3]))
        for _ in range(1500)
    ]
    folder.write("in.csv", as_csv([("k", "v", "r"), *(map(text, row) for row in rows)]))
    operations = [{"output": name, "function": name, "input": "v"} for name in ["count", "count_distinct", *functions]]
    operations.append({"output": "best_rank", "function": "best_rank", "input": "v", "rank": "r"})
    folder.chain({"type": "survive_fields", "key": ["k"], "operations": operations}, read={"types": {"v": kind}})

    groups = {
        key: [(v, r) for k, v, r in rows if k == key and v is not None] for key in dict.fromkeys(r[0] for r in rows)
    }
    for settings in SETTINGS:
        folder.run(*settings)
        header, *results = folder.rows()
        for (key, pairs), result in zip(groups.items(), results, strict=True):
            values = [v for v, _ in pairs]
            expected = [
                key,
                len(values),
                len(set(values)),
                *(f(values) if values else None for f in functions.values()),
                max(pairs, key=lambda pair: pair[1] or 0)[0] if pairs else None,
            ]
            for name, got, wanted in zip(header, result, expected, strict=True):
                assert agrees(got, wanted), (name, got, wanted, settings)


def test_exact_products(folder):
    rng = random.Random(1)
    rows = [(number % 200, some_decimal(rng)) for number in range(1000)]
    folder.write("in.csv", as_csv([("k", "v"), *(map(text, row) for row in rows)]))
    folder.chain({"type": "survive_fields", "key": ["k"], "operations": [{"function": "product", "input": "v"}]})
    for settings in SETTINGS:
        folder.run(*settings)
        assert folder.rows()[1:] == [[str(key), text(math.prod(v for k, v in rows if k == key))] for key in range(200)]


def test_more_groups_than_a_worker_keeps_to_itself(folder):
    rng = random.Random(2)
    keys = [(rng.randrange(250_000), rng.choice(["", "x", "y" * 30])) for _ in range(900_000)]
    folder.write("in.csv", "a,b,n\n" + "".join(f"{a},{b},{n}\n" for n, (a, b) in enumerate(keys)))
    folder.chain({"type": "survive_fields", "key": ["a", "b"], "operations": [{"function": "list", "input": "n"}]})
    groups = {}
    for n, (a, b) in enumerate(keys):
        groups.setdefault((a, b, None if b else n), []).append(str(n))
    expected = as_csv([("a", "b", "n"), *((a, b, ",".join(numbers)) for (a, b, _), numbers in groups.items())])
    for threads in "125":
        folder.run("--threads", threads)
        assert folder.read("out.csv").splitlines() == expected.splitlines()
