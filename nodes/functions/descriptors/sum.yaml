function: sum
help: The total. It is an int64 for integers, a decimal for decimals and a float64 for floats.
parameters:
  input: {kind: column, required: true, accepts: [number]}
