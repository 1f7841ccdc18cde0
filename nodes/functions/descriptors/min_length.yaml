function: min_length
help: The shortest value.
parameters:
  input: {kind: column, required: true}
