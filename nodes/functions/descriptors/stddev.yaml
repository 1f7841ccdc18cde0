function: stddev
help: The sample standard deviation; null below two values.
parameters:
  input: {kind: column, required: true, accepts: [number]}
