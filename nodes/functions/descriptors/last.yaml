function: last
help: The last value, in input order.
parameters:
  input: {kind: column, required: true}
