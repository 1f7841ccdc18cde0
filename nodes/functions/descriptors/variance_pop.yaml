function: variance_pop
help: The population variance.
parameters:
  input: {kind: column, required: true, accepts: [number]}
