function: median_low
help: The middle value, or the lower of the middle pair.
parameters:
  input: {kind: column, required: true, accepts: [ordered]}
