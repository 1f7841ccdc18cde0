function: max
help: The greatest value.
parameters:
  input: {kind: column, required: true, accepts: [ordered]}
