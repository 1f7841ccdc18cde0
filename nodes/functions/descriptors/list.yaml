function: list
help: The values in input order, joined by the delimiter.
parameters:
  input: {kind: column, required: true}
