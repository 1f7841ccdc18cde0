function: set
help: The different values in their own order, joined by the delimiter.
parameters:
  input: {kind: column, required: true, accepts: [ordered]}
