function: first
help: The first value, in input order.
parameters:
  input: {kind: column, required: true}
