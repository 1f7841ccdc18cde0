"""millrace import. The expected rows follow from Java's rules and from Talend's code templates."""

import random
import sqlite3
import subprocess
from contextlib import closing

import pytest
import yaml
from conftest import MILLRACE
from talend import STYLES, Item, add_metadata, convert, java, result, where

VALUES = "s n:int none:Integer f:Float d:BigDecimal day:Date:yyyy-MM-dd"
JAVA = {
    '-7 / 2 + " " + -7 % 2 + " " + 7 / 2.0': "-3 -1 3.5",
    "1 + 2 + row.s + 1 + 2": "3Köln, DE12",
    'row.none + "|" + (row.none == null) + (row.none != null && row.none > 0)': "null|truefalse",
    'row.s.substring(1, 3) + row.s.substring(6) + row.s.charAt(0) + row.s.indexOf("x")': "ölDEK-1",
    'row.s.lastIndexOf("l") + row.s.split(", ")[1] + row.s.endsWith("DE")': "2DEtrue",
    'row.s.replaceAll("(\\\\w+)$", "<$1>") + row.s.matches("K")': "Köln, <DE>false",
    "row.s.replace('K', 'k')": "köln, DE",
    'row.n > 9 ? "many" : row.n > 5 ? "some" : null': "some",
    '"" + row.f * 3 + " " + (int) -2.9 + " " + (double) row.n / 2': "0.3 -2 3.5",
    '"" + (row.f == 0.1f) + "7".equals(row.n) + (\'a\' + 1) + 010': "truefalse988",
    'row.d.multiply(new BigDecimal("1.5")).setScale(2, java.math.RoundingMode.HALF_UP).toString()': "3.77",
    '"" + (row.d.compareTo(BigDecimal.ONE) > 0) + Math.round(-2.5) + Math.max(row.n, 3)': "true-27",
    'Integer.parseInt("012") + 1 + /* a comment */ "it\'s ${x}\\t\\u00e9"': "13it's ${x}\té",
    "StringHandling.UPCASE(StringHandling.LEFT(row.s, 2)) + StringHandling.LEN(row.s)": "KÖ8",
    'TalendDate.formatDate("d MMM yy \'at\' HH:mm", TalendDate.addDate(row.day, 1, "MM"))': "29 Feb 24 at 00:00",
    '"" + TalendDate.getPartOfDate("MONTH", row.day) + Numeric.sequence("s", 10, 5)': "010",
    '"" + TalendDate.diffDate(TalendDate.parseDate("dd.MM.yyyy", "02.03.2024"), row.day, "dd")': "31",
    "TalendDate.formatDate(context.pattern, row.day) + row.day.getYear() + row.s.isBlank()": "01124false",
    "context.who + (context.limit / 2)": "o' --4",
}


def test_java_keeps_its_meaning(folder):
    folder.write("in.csv", "Köln, DE;7;;0.1;2.51;2024-01-31\n")
    item = Item(Default={"who": '"o\' --"', "limit:Integer": "9", "pattern": "MM"})
    columns = {f"c{i}": text for i, text in enumerate(JAVA)}
    item.write((item.map(item.read("in.csv", VALUES), [("out", columns, {})]), "out"), " ".join(columns))
    assert dict(zip(JAVA, result(folder, item)[0].split(";"), strict=True)) == JAVA


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ('Runtime.getRuntime().exec("touch made")', "has no equivalent"),
        ("MyRoutines.clean(row.s)", "MyRoutines.clean(String) has no equivalent"),
        ('row.s.replaceAll("(?=a)b", "")', "regular expression"),
        ('row.n > 1 ? "" + Numeric.sequence("s", 1, 1) : ""', "sequence"),
        ("row.n", "Integer stands where String is needed"),
        ("(" * 500 + "row.s" + ")" * 500, "limit"),
        ("row.s" + '.endsWith("a").toString()' * 3000, "limit"),
    ],
    ids=range(7),
)
def test_what_has_no_equivalent_is_not_guessed(folder, expression, reason):
    item = Item()
    item.write((item.map(item.read("in.csv", VALUES), [("out", {"c": expression}, {})]), "out"), "c")
    assert reason in convert(folder, item, status=3)
    placeholder = yaml.safe_load(folder.read("job.yaml"))["nodes"]["tMap_1"]
    assert expression in placeholder["settings"]
    assert "tMap_1: still to do" in folder.call("check", "job.yaml", status=2).stderr
    assert folder.files() == ["job.yaml", "job_0.1.item"]


def test_a_map_with_lookups_variables_and_rejects(folder):
    folder.write("in.csv", "1;a;17\n2;b;70\n3;x;40\n4;;30\n5;a;200\n")
    folder.write("towns.csv", "A;old\nA;Aix\nB;Bern\n;nowhere\n")
    folder.write("bands.csv", "0;17;child\n18;120;adult\n")
    item = Item()
    towns = (item.read("towns.csv", "code town"), "towns", {"code": "row.code.toUpperCase()"}, {"innerJoin": "true"})
    in_band = where("row.age >= bands.low && row.age <= bands.high") | {"matchingMode": "ALL_ROWS"}
    bands = (item.read("bands.csv", "low:int high:int band"), "bands", {}, in_band)
    both = {"id:int": "row.id", "label": "Var.label", "code": "towns.code"}
    outputs = [
        ("young", both, where("row.age < 65")),
        ("others", both, {"reject": "true"}),
        ("lost", both, {"rejectInnerJoin": "true"}),
    ]
    main = item.read("in.csv", "id:int code age:int")
    mapper = item.map(main, outputs, [towns, bands], {"label": 'towns.town + "/" + bands.band'})
    for name, _, _ in outputs:
        item.write((mapper, name), "id:int label code", name + ".csv")
    assert result(folder, item, path="young.csv") == ["1;Aix/child;A", "4;nowhere/adult;"]
    assert folder.read("others.csv") == "2;Bern/adult;B\n"
    assert folder.read("lost.csv") == "3;null/null;\n"


@pytest.mark.parametrize(
    ("kind", "code", "skips", "output", "expected"),
    [
        ("tAggregateRow", "count", False, "int", "4"),
        ("tAggregateRow", "count", True, "int", "3"),
        ("tAggregateRow", "avg", False, "Double", "2.0"),
        ("tAggregateRow", "avg", True, "Integer", "2"),
        ("tAggregateRow", "avg", True, "BigDecimal:2", "2.67"),
        ("tAggregateRow", "sum", True, "BigDecimal:2", "8.00"),
        ("tAggregateRow", "list", False, "String", "null,2,2,4"),
        ("tAggregateRow", "first", False, "Integer", ""),
        ("tAggregateRow", "first", True, "Integer", "2"),
        ("tAggregateRow", "distinct", False, "int", "3"),
        ("tAggregateRow", "std_dev", True, "Float", "1.1547005"),
        ("tSurviveFields", "std_dev", True, "Float", "0.94280905"),
        ("tSurviveFields", "distinct", True, "int", "3"),
        ("tSurviveFields", "max_weight", True, "Integer", "2"),
    ],
)
def test_functions_give_talends_results(folder, kind, code, skips, output, expected):
    folder.write("in.csv", ";;a;9\n;2;bbb;5\n;2;cc;1\n;4;ddd;5\n")
    item = Item()
    operations = [
        {"OUTPUT_COLUMN": own, "FUNCTION": function, "INPUT_COLUMN": read, "WEIGHT_COLUMN": "w", "IGNORE_NULL": skips}
        for own, function, read in [("x", code, "v"), ("s", "max_length" if kind == "tSurviveFields" else "max", "s")]
    ]
    schema = f"k:Integer x:{output} s"
    key = [{"OUTPUT_COLUMN": "k", "INPUT_COLUMN": "k"}]
    rows = item.read("in.csv", "k:Integer v:Integer s w:int")
    item.write(item.add(kind, schema, rows, GROUPBYS=key, OPERATIONS=operations), schema)
    assert result(folder, item) == [f";{expected};{'bbb' if kind == 'tSurviveFields' else 'ddd'}"]


def test_a_chain_of_row_components(folder):
    folder.write("in.csv", "id;tags;day\n10;b,A;31/01/2024;extra\n9;a\nx;bad;\n8;zz;01/02/2024\ntotal\n")
    item = Item()
    schema = "id:Integer tags day:Date:dd/MM/yyyy"
    rows = item.read("in.csv", schema, HEADER=1, FOOTER=1)
    big = [{"INPUT_COLUMN": "id", "FUNCTION": "", "OPERATOR": ">", "RVALUE": "8"}]
    rows = kept = item.add("tFilterRow", schema, rows, CONDITIONS=big)
    rows = item.add("tNormalize", schema, (rows, "FILTER"), NORMALIZE_COLUMN="tags")
    rows = item.add("tUniqRow", schema, rows, UNIQUE_KEY=[{"SCHEMA_COLUMN": "tags", "KEY_ATTRIBUTE": True}])
    change = {"INPUT_COLUMN": "tags", "SEARCH_PATTERN": '"a"', "REPLACE_STRING": '"1"', "WHOLE_WORD": True}
    rows = item.add("tReplace", schema, (rows, "UNIQUE"), SUBSTITUTIONS=[change], STRICT_MATCH=True)
    both = item.add("tUnite", schema, rows)
    item.link(kept, "REJECT", both)
    rows = item.add("tSortRow", schema, both, CRITERIA=[{"COLNAME": "id", "SORT": "alpha", "ORDER": "asc"}])
    rows = item.add("tDenormalize", schema, rows, DENORMALIZE_COLUMNS=[{"INPUT_COLUMN": "tags", "DELIMITER": '"+"'}])
    item.write(item.add("tLogRow", schema, rows), "id:Integer tags day:Date:yyyyMMdd", INCLUDEHEADER=True)
    assert result(folder, item) == ["id;tags;day", "10;b+1;20240131", "8;zz;20240201"]


def test_other_formats_and_a_database(folder):
    folder.write("in.txt", " 1Ann  \n 2Bob  \n 1Anna \n")
    item = Item()
    schema = "id:int* name"
    rows = item.add("tFileInputPositional", schema, FILENAME='"in.txt"', PATTERN='"2,*"')
    connection = item.add("tSQLiteConnection", DBNAME='"shop.db"')
    shared = {"USE_EXISTING_CONNECTION": True, "CONNECTION": connection}
    item.link(item.add("tPrejob"), "COMPONENT_OK", connection)
    item.add("tSQLiteOutput", schema, rows, TABLE='"people"', DATA_ACTION="INSERT_OR_UPDATE", **shared)
    steps = [rows, item.add("tSQLiteInput", schema, QUERY='"select id + 10,\n upper(name) from people"', **shared)]
    mapping = [{"SCHEMA_COLUMN": name, "QUERY": java(name)} for name in ("id", "name")]
    for kind, path, reading in [
        ("Excel", "a.xlsx", {"ALL_SHEETS": True}),
        ("XML", "a.xml", {"LOOP_QUERY": '"/root/row"', "MAPPING": mapping}),
        ("JSON", "a.json", {"READ_BY": "JSONPATH", "JSON_LOOP_QUERY": '"$.data[*]"', "MAPPING_JSONPATH": mapping}),
    ]:
        item.add("tFileOutput" + kind, schema, steps[-1], FILENAME=java(path))
        steps.append(item.add("tFileInput" + kind, schema, FILENAME=java(path), **reading))
    for earlier, later in zip(steps, steps[1:], strict=False):
        item.link(earlier, "SUBJOB_OK", later)
    item.write(steps[-1], schema, CSV_OPTION=True)
    assert result(folder, item) == ['"11";"ANNA"', '"12";"BOB"']
    with closing(sqlite3.connect(folder.path / "shop.db")) as database:
        assert database.execute("select * from people").fetchall() == [(1, "Anna"), (2, "Bob")]


def test_a_loop_of_several_subjobs_with_computed_paths(folder):
    folder.write("in/a.csv", "1\n2\n")
    folder.write("in/b.csv", "")
    folder.write("in/c.csv", "3\n")
    item = Item()
    files = item.add("tFileList", DIRECTORY='"in"', FILES=[{"FILEMASK": '"*.csv"'}])
    path = '((String)globalMap.get("tFileList_1_CURRENT_FILEPATH"))'
    rows = item.add("tFileInputDelimited", "n:int", (files, "ITERATE"), FILENAME=path)
    item.write(rows, "n:int", APPEND=True)
    name = '((String)globalMap.get("tFileList_1_CURRENT_FILE")).toUpperCase()'
    move = item.add(
        "tFileCopy", FILENAME=path, DESTINATION='"done"', REMOVE_FILE=True, RENAME=True, DESTINATION_RENAME=name
    )
    item.link(rows, "RUN_IF", move, CONDITION='(Integer)globalMap.get("tFileInputDelimited_1_NB_LINE") > 0')
    count = [{"SCHEMA_COLUMN": "n", "VALUE": '100 * (Integer)globalMap.get("tFileList_1_NB_FILE")'}]
    item.write(item.add("tFixedFlowInput", "n:int", (files, "SUBJOB_OK"), VALUES=count), "n:int", APPEND=True)
    assert result(folder, item) == ["1", "2", "3", "300"]
    assert sorted(str(path.relative_to(folder.path)) for path in folder.path.glob("*/*")) == [
        "done/A.CSV",
        "done/C.CSV",
        "in/b.csv",
    ]


def test_failures_catchers_and_the_postjob(folder):
    item = Item()
    last = item.add("tFixedFlowInput", "s", (item.add("tPostjob"), "COMPONENT_OK"), VALUES=[])
    item.write(last, "s", "last.csv")
    rows = item.read("missing.csv", "s")
    item.write(rows, "s")
    item.add("tDie", rows=(rows, "SUBJOB_ERROR"), MESSAGE='"no input"', CODE=7, PRIORITY=5)
    item.add("tWarn", rows=(rows, "SUBJOB_OK"), MESSAGE='"never"')
    schema = "priority:Integer type origin code:Integer"
    item.write(item.add("tLogCatcher", schema), schema, "log.csv")
    convert(folder, item)
    assert "no input" in folder.run(status=1).stderr
    assert folder.read("log.csv") == "6;Java Exception;tFileInputDelimited_1;1\n5;tDie;tDie_1;7\n"
    assert folder.read("last.csv") == "\n"


def test_a_project_with_children_contexts_and_versions(folder):
    def child(word):
        item = Item(Default={"who": "nobody", "place": "here"}, Far={"who": "nobody", "place": "there"})
        text = [{"SCHEMA_COLUMN": "s", "VALUE": f'"{word} " + context.who + " " + context.place'}]
        item.write(item.add("tFixedFlowInput", "s", VALUES=text), "s")
        return item.text()

    parent = Item(Default={"who": "Ann"}, Test={"who": "Bob"})
    parent.add("tRunJob", PROCESS="greet", TRANSMIT_WHOLE_CONTEXT=True, PROCESS__PROCESS_TYPE_CONTEXT="Far")
    folder.write("shop/process/main_0.1.item", parent.text())
    folder.write("shop/process/parts/greet_0.9.item", child("old"))
    folder.write("shop/process/parts/greet_0.10.item", child("hello"))
    folder.write("shop/process/parts/greet_0.9.properties", "<<<<<<< HEAD")
    folder.write("shop/code/routines/Tools_0.1.item", "public class Tools {}")
    assert "2 of 2 jobs" in folder.call("import", "shop", "-o", "all").stdout
    folder.call("run", "all/main.yaml", "--context", "Test")
    assert folder.read("all/parts/out.csv") == "hello Bob there\n"

    folder.call("import", "shop/process/main_0.1.item", "-o", "one/job.yaml")
    folder.call("run", "one/job.yaml")
    assert folder.read("one/out.csv") == "hello Ann there\n"

    edited = folder.read("all/main.yaml") + "# mine\n"
    folder.write("all/main.yaml", edited)
    assert "--force" in folder.call("import", "shop", "-o", "all", status=3).stdout
    assert folder.read("all/main.yaml") == edited


def test_passwords_are_not_copied(folder):
    item = Item(
        Default={"key:Password": "hush1", "db_pwd": "hush2", "url": "jdbc:x://h/d?password=hush3", "x": "hush4"}
    )
    address = {"HOST": '"db"', "PORT": '"5432"', "DBNAME": '"shop"', "USER": '"ann"', "QUERY": '"select 1"'}
    item.add("tLogRow", "n", item.add("tPostgresqlInput", "n", PASS='"hush5"', **address))
    item.add("tLogRow", "n", item.add("tMysqlInput", "n", PASS="context.x", PROPERTIES='"password=hush6"', **address))
    item.add("tFTPGet", PASSWORD='"hush7"', URL='"ftp://ann:hush8@host"')
    item.add("tJava", CODE='String password = "hush9";')
    report = convert(folder, item, status=3)
    assert "hush" not in report + folder.read("job.yaml")
    assert "DB_PWD, KEY, SHOP_PASSWORD, URL, X" in report


def test_names_notes_and_places_are_kept(folder):
    item = Item()
    rows = item.read("in.csv", "s", LABEL="<b>Orders</b>", COMMENT="From the shop")
    item.write(rows, "s", ACTIVATE=False)
    item.add("tLogRow", "s", rows)
    item.root.append(item.root.makeelement("note", {"posX": "0", "posY": "288", "text": "Runs nightly"}))
    assert "tFileOutputDelimited_1 is left out" in convert(folder, item)
    job = yaml.safe_load(folder.read("job.yaml"))
    assert job["nodes"]["tFileInputDelimited_1"]["description"].startswith("Orders\nFrom the shop")
    notes = [{"at": [0, 330], "text": "Runs nightly"}]
    assert job["layout"] == {"tFileInputDelimited_1": [0, 110], "tLogRow_1": [420, 110], ".notes": notes}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("public class Tools {}", "no Talend job"),
        ("<Connection/>", "no Talend job"),
        ("<ProcessType>\n<node", "job_0.1.item:2: this is damaged"),
        ('<ProcessType><connection source="a" target="b"/></ProcessType>', 'a link leads to "a"'),
        ("", "no Talend job"),
    ],
)
def test_other_files_are_refused(folder, text, words):
    folder.write("job_0.1.item", text)
    assert words in folder.call("import", "job_0.1.item", "-o", "job.yaml", status=2).stderr
    assert folder.files() == ["job_0.1.item"]


def test_jobs_of_random_parts_convert_or_say_why(folder):
    kinds = """tFileInputDelimited tMap tJoin tFilterRow tAggregateRow tUnite tFileList tFlowToIterate tIterateToFlow
    tRunJob tPostjob tSortRow tUniqRow tConvertType tFixedFlowInput tRowGenerator tLoop tLogCatcher tMysqlOutput tDie
    tMysqlCommit tFileOutputDelimited tLogRow tReplace tNormalize tFlowMeter tFileInputExcel tCreateTable"""
    links = [*STYLES, "REJECT", "SYNCHRONIZE", *["FLOW"] * 5]
    rng = random.Random(1)
    for _ in range(150):
        item = Item(Default={"a b": "${", "n:Integer": "x"})
        for kind in rng.choices(kinds.split(), k=rng.randint(1, 6)):
            name = item.add(kind, rng.choice(["", "a", "a:int b:Date", 'a a "']), FILENAME='"f"', DIRECTORY="context.n")
            add_metadata(item.nodes[name], "REJECT", rng.choice(["", "a errorMessage"]), "REJECT")
        for _ in range(rng.randint(0, 7)):
            item.link(rng.choice(list(item.nodes)), rng.choice(links), rng.choice(list(item.nodes)), CONDITION="true")
        folder.write("job_0.1.item", item.text())
        done = subprocess.run([MILLRACE, "import", "job_0.1.item", "--force"], cwd=folder.path, capture_output=True)
        assert done.returncode == (3 if b"is not converted" in done.stdout else 0), item.text()
        assert "nodes" in yaml.safe_load(folder.read("job.yaml"))


def test_what_follows_a_loop_does_not_wait_for_its_error_handler(folder):
    folder.write("in/a.csv", "1\n")
    item = Item()
    files = item.add("tFileList", DIRECTORY='"in"', FILES=[{"FILEMASK": '"*.csv"'}])
    rows = item.add("tFileInputDelimited", "s", (files, "ITERATE"), FILENAME='"in/a.csv"')
    item.write(rows, "s", "each.csv")
    item.add("tWarn", rows=(rows, "SUBJOB_ERROR"), MESSAGE='"never"')
    last = [{"SCHEMA_COLUMN": "s", "VALUE": '"last"'}]
    item.write(item.add("tFixedFlowInput", "s", (files, "SUBJOB_OK"), VALUES=last), "s")
    assert result(folder, item) == ["last"]


def test_context_text_that_stands_for_sql_is_written_out(folder):
    with closing(sqlite3.connect(folder.path / "shop.db")) as database:
        database.executescript("create table t (id integer); insert into t values (1), (2), (3), (4)")
    item = Item(Default={"ids": "1,2,4", "test": "id > 1"})
    query = '"select id from t where id in (" + context.ids + ") and " + context.test'
    item.write(item.add("tSQLiteInput", "id:int", DBNAME='"shop.db"', QUERY=query), "id:int")
    assert result(folder, item) == ["2", "4"]


def test_a_loops_value_in_an_inline_table(folder):
    folder.write("in.csv", "Ann\n")
    item = Item()
    each = item.add("tFlowToIterate", "s", item.read("in.csv", "s"), DEFAULT_MAP=True)
    table = [{"s": '(String)globalMap.get("row.s")'}, {"s": "null"}]
    item.write(item.add("tFixedFlowInput", "s", (each, "ITERATE"), USE_INTABLE=True, INTABLE=table), "s")
    assert result(folder, item) == ["Ann", ""]


def test_a_created_table_has_its_key(folder):
    item = Item()
    item.add("tCreateTable", "id:int* s", DBTYPE="SQLITE", DBNAME='"shop.db"', TABLE='"t"', TABLEACTION="CREATE")
    convert(folder, item)
    folder.run()
    with closing(sqlite3.connect(folder.path / "shop.db")) as database:
        assert database.execute("select name from pragma_table_info('t') where pk").fetchall() == [("id",)]
