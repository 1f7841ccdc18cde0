function: count_distinct
help: The number of different values.
parameters:
  input: {kind: column, required: true}
