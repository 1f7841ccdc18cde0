cases:
  - name: two stars match any depth, and source_column is relative to the base directory
    files: {lake/a.csv: "n\n1\n", lake/x/a.csv: "n\n2\n", lake/x/y/a.csv: "n\n3\n", lake/.cache/a.csv: "n\n4\n"}
    node: {type: csv_input, path: "lake/**/*.csv", source_column: file}
    expect: "n,file\n1,a.csv\n2,x/a.csv\n3,x/y/a.csv\n"

  - name: two stars at the start of a name or at the end of the path
    files: {lake/a.csv: "n\n1\n", lake/x/b.csv: "n\n2\n", lake/x/y/c.txt: "n\n3\n"}
    job:
      nodes:
        named: {type: csv_input, path: "lake/**.csv"}
        all: {type: csv_input, path: "lake/**/**"}
    expect: {named: "n\n1\n2\n", all: "n\n1\n2\n3\n"}

  - name: hidden files and Office lock files are not matched
    files: {in/a.csv: "n\n1\n", in/~$a.csv: "n\n2\n", in/._a.csv: "n\n3\n"}
    node: {type: csv_input, path: "in/*.csv", source_column: file}
    expect: "n,file\n1,a.csv\n"

  - name: JSON files are united by column name, and a reject names its file
    files: {2023/a.jsonl: "{\"x\":1}\n", 2024/a.jsonl: "{\"y\":3,\"x\":2}\n{\"x\":}\n"}
    node: {type: json_input, path: "*/a.jsonl", source_column: file, die_on_error: false}
    expect:
      main: "x,y,file\n1,,2023/a.jsonl\n2,3,2024/a.jsonl\n"
      reject: "line,text,error_message\n2,...,2024/a.jsonl: ...\n"

  - name: XML files are united by column name
    files: {a.xml: "<r><i><x>1</x></i></r>", b.xml: "<r><i><y>3</y><x>2</x></i></r>"}
    node: {type: xml_input, path: "*.xml"}
    expect: "x,y\n1,\n2,3\n"

  - name: the outputs of this subjob and of later ones are not read
    files: {a.csv: "n\n1\n", all.csv: "old\n1\n", more/later.csv: "old\n1\n"}
    job:
      nodes:
        in: {type: csv_input, path: "**/*.csv"}
        out: {type: csv_output, input: in, path: ./all.csv}
        numbers: {type: series, to: 1}
        later: {type: csv_output, input: numbers, path: more/later.csv}
    written: {all.csv: "n\n1\n"}
    says: skipped "all.csv" and 1 other file

  - name: a later subjob reads what an earlier one wrote
    files: {a.csv: "n\n7\n"}
    job:
      nodes:
        numbers: {type: series, to: 1}
        first: {type: csv_output, input: numbers, path: parts/b.csv}
        in: {type: csv_input, path: "**/*.csv"}
        out: {type: csv_output, input: in, path: all.csv}
    written: {all.csv: "n\n7\n1\n"}

  - name: a file that is named outright is rewritten in place
    files: {a.csv: "n\n1\n1\n"}
    job:
      nodes:
        in: {type: csv_input, path: a.csv}
        once: {type: unique, input: in}
        out: {type: csv_output, input: once, path: a.csv}
    written: {a.csv: "n\n1\n"}

  - name: a loop does not list the files that it writes
    files: {in/a.csv: "n\n1\n", in/clean_a.csv: "old\n1\n"}
    job:
      nodes:
        files: {type: file_list, path: in}
        in: {type: csv_input, for_each: files, path: "${files.path}"}
        out: {type: csv_output, input: in, path: "in/clean_${files.name}"}
    written: {in/clean_a.csv: "n\n1\n", in/clean_clean_a.csv: null}

  - name: a loop rewrites each file in place
    files: {in/a.csv: "n\n1\n1\n"}
    job:
      nodes:
        files: {type: file_list, path: "in/*.csv"}
        in: {type: csv_input, for_each: files, path: "${files.path}"}
        once: {type: unique, input: in}
        out: {type: csv_output, input: once, path: "in/${files.name}"}
    written: {in/a.csv: "n\n1\n"}

  - name: a loop archives the output of the last run
    files: {out/a.csv: "old\n1\n"}
    job:
      nodes:
        files: {type: file_list, path: "out/*.csv"}
        archive: {type: file_action, for_each: files, action: move, path: "${files.path}", to: archive/}
        numbers: {type: series, to: 1}
        out: {type: csv_output, input: numbers, path: out/a.csv}
    written: {archive/a.csv: "old\n1\n", out/a.csv: "n\n1\n"}
