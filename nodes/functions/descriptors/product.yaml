function: product
help: The values multiplied. It is a decimal for integers and decimals.
parameters:
  input: {kind: column, required: true, accepts: [number]}
