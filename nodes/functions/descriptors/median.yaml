function: median
help: The middle value, or the mean of the middle pair.
parameters:
  input: {kind: column, required: true, accepts: [number]}
