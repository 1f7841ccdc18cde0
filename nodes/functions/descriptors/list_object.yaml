function: list_object
help: The values in input order, as a list.
parameters:
  input: {kind: column, required: true}
