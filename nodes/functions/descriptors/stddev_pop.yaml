function: stddev_pop
help: The population standard deviation.
parameters:
  input: {kind: column, required: true, accepts: [number]}
