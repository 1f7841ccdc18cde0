function: faulty_sum
help: Throws on 13, and otherwise gives a date far past the year 9999.
parameters:
  input: {kind: column, accepts: integer, required: true}
