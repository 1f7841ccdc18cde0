function: most_frequent
help: The commonest value.
parameters:
  input: {kind: column, required: true}
