node: faulty
help: Breaks the rules in the chosen way. Its input is an int64 column and a string column.
inputs: {main: {}}
outputs: {main: {}}
parameters:
  fault:
    kind: choice
    required: true
    choices: [throw_in_bind, no_output, unknown_output, throw, throw_number, columns, type, no_values, "null", bytes,
              range, port, variable, emit_in_finish, commit, crash]
  password: {kind: secret}
