function: min
help: The least value.
parameters:
  input: {kind: column, required: true, accepts: [ordered]}
