function: variance
help: The sample variance; null below two values.
parameters:
  input: {kind: column, required: true, accepts: [number]}
