cases:
  - name: triggers set the order, and a subjob reads what an earlier one wrote
    job:
      nodes:
        second: {type: csv_input, after: write, path: middle.csv}
        total: {type: survive_fields, input: second, operations: [{output: s, function: sum, input: v}]}
        first: &two {type: rows, schema: {v: int32}, rows: [[1], [2]]}
        write: {type: csv_output, input: first, path: middle.csv}
    expect: {total: "s\n3\n"}

  - name: after a failure only its handlers, what follows them, and the catchers run
    job:
      name: nightly
      nodes:
        log: {type: log_catcher}
        logged: {type: select, input: log, columns: [job, priority, type, origin, message]}
        log_file: {type: csv_output, input: logged, path: log.csv}
        stats: {type: stat_catcher}
        counted: {type: select, input: stats, columns: [origin, message_type, message, rows_out]}
        stats_file: {type: csv_output, input: counted, path: stats.csv}
        fine: {<<: *two, statistics: true}
        bad: {type: csv_input, path: missing.csv, schema: {v: int32}, statistics: true}
        later: *two
        later_file: {type: csv_output, input: later, path: later.csv}
        alarm: {type: rows, after_error: [fine, bad], schema: {error: string}, rows: [["${bad.ERROR_MESSAGE}"]]}
        alarm_file: {type: csv_output, input: alarm, path: alarm.csv}
        then: {<<: *two, after: alarm}
        then_file: {type: csv_output, input: then, path: then.csv}
    error: missing.csv
    written:
      later.csv: null
      alarm.csv: "error\n...missing.csv...\n"
      then.csv: "v\n1\n2\n"
      log.csv: "job,priority,type,origin,message\nnightly,5,error,bad,...missing.csv...\n"
      stats.csv: |
        origin,message_type,message,rows_out
        ,begin,,
        fine,begin,,
        fine,end,success,2
        bad,begin,,
        bad,end,failure,0
        ,end,failure,

  - name: what follows a skipped subjob is skipped
    job:
      nodes:
        a: *two
        b: {<<: *two, after: a, run_if: "${a.NB_LINE} > 2"}
        c: {<<: *two, after: b}
        c_file: {type: csv_output, input: c, path: c.csv}
        d: {<<: *two, after: a, run_if: "${a.NB_LINE} = 2 and ${a.ERROR_MESSAGE} = ''"}
        d_file: {type: csv_output, input: d, path: d.csv}
    written: {c.csv: null, d.csv: "v\n1\n2\n"}

  - name: loops nest, run_if is asked for each row, and counts add up
    job:
      nodes:
        years: {type: rows, schema: {year: int32, note: string}, rows: [[2023, a], [2024, null]]}
        months: {type: rows, for_each: years, schema: {day: date}, rows: [["${years.year}-01-31"], ["${years.year}-02-28"]]}
        one: {type: rows, for_each: months, run_if: "${months.day} <> '2023-01-31'", schema: {v: int32}, rows: [[1]]}
        next: {type: formula, input: one, columns: {v: "${months.day} + v", quiet: "${years.note} is null"}}
        out: {type: csv_output, input: next, path: out.csv, append: true}
        report: {type: rows, after: out, schema: {rows: int64}, rows: [["${out.NB_LINE}"]]}
    written: {out.csv: "v,quiet\n2023-03-01,false\n2024-02-01,true\n2024-02-29,true\n"}
    expect: {report: "rows\n3\n"}

  - name: a loop over no rows succeeds
    files: {inbox/readme.txt: ""}
    job:
      nodes:
        files: {type: file_list, path: inbox/*.csv}
        read: {type: csv_input, for_each: files, path: "${files.path}"}
        report: {type: rows, after: read, schema: {rows: int64}, rows: [["${read.NB_LINE}"]]}
    expect: {report: "rows\n0\n"}
    says: no file matches

  - name: a loop stops at its first failure, and says where
    files: {inbox/a.csv: "v\n1\n", inbox/b.csv: "v\nx\n", inbox/c.csv: "v\n3\n"}
    job:
      nodes:
        files: {type: file_list, path: inbox}
        read: {type: csv_input, for_each: files, path: "${files.path}", schema: {v: int32}}
        out: {type: csv_output, input: read, path: "out/${files.name}"}
    error: ["b.csv:2", row 2 of files]
    written: {out/a.csv: "v\n1\n", out/b.csv: null, out/c.csv: null}

  - name: a folder that is not there is no quiet month
    node: {type: file_list, path: inbux/*.csv}
    error: no such folder

  - name: variables that are unknown or read too early stop the job before it runs
    job:
      nodes:
        a: *two
        a_file: {type: csv_output, input: a, path: a.csv}
        b: {type: rows, schema: {v: string}, rows: [["${a.NB_LINE}"]]}
        c: {type: rows, after: a, schema: {v: string}, rows: [["${a.v}"]]}
        d: {type: rows, for_each: a, schema: {v: string}, rows: [["${a.w}"]]}
        e: {<<: *two, after: a, run_if: "${a.NB_LINE}"}
        f: {type: rows, after: a, schema: {v: int32}, rows: [["${a.NB_LINE}"]]}
        g: {type: filter, input: f, where: nope > 1}
    error: ["with after: a", "add for_each: a", 'd: unknown variable ${a.w}', "e: this is int64", 'no column "nope"']
    written: {a.csv: null}

  - name: triggers that cannot be met
    job:
      nodes:
        a: {<<: *two, after: b}
        b: {<<: *two, for_each: a}
        c: *two
        d: {type: head, input: c, after: c}
        e: {<<: *two, after_error: nobody}
    error: [cycle of triggers, same subjob, 'no node "nobody"']

  - name: a child job gets its context, and its parent reads what it wrote
    files:
      jobs/child.yaml: &child |
        context: {n: 1, name: a}
        contexts: {other: {name: b}}
        nodes:
          one: {type: rows, schema: {name: string, n: int32}, rows: [["${context.name}", "${context.n}"]]}
          checked: {type: assert, input: one, that: n < 5, message: too great}
          out: {type: csv_output, input: checked, path: "../${context.n}.csv"}
    job:
      nodes:
        a: *two
        call: {type: run_job, for_each: a, path: jobs/child.yaml, context: [other, {name: n, value: "${a.v}"}]}
        back: {type: csv_input, after: call, path: "?.csv"}
    expect: {back: "name,n\nb,1\nb,2\n"}

  - name: a child's failure is its caller's
    files: {child.yaml: *child}
    node: {type: run_job, path: child.yaml, context: {n: 7}}
    error: ["tested/checked", too great]

  - name: or only a warning
    files: {child.yaml: *child}
    node: {type: run_job, path: child.yaml, context: {n: 7}, die_on_error: false}
    says: "warning: where n"
    variables: {CHILD_RETURN_CODE: 1, ERROR_MESSAGE: 'where n = "7": too great'}

  - name: a loop tells of the child that failed, and not of the last
    files: {child.yaml: *child}
    job:
      nodes:
        each: {type: rows, schema: {n: int32}, rows: [[7], [1]]}
        call: {type: run_job, for_each: each, path: child.yaml, context: {n: "${each.n}"}, die_on_error: false}
        code: {type: rows, after: call, schema: {v: int32}, rows: [["${call.CHILD_RETURN_CODE}"]]}
    expect: {code: "v\n1\n"}

  - name: a child is checked before anything runs
    files: {child.yaml: *child}
    job:
      nodes:
        a: *two
        a_file: {type: csv_output, input: a, path: a.csv}
        call: {type: run_job, path: child.yaml, context: {m: 7}}
    error: '"m" is not under'
    written: {a.csv: null}

  - name: a job that calls itself without end
    files: {again.yaml: "nodes: {call: {type: run_job, path: again.yaml}}"}
    node: {type: run_job, path: again.yaml}
    error: limit of 64
