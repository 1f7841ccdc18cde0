function: max_length
help: The longest value.
parameters:
  input: {kind: column, required: true}
