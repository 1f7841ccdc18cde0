function: count
help: The number of values or, without an input, of rows.
parameters:
  input: {kind: column}
