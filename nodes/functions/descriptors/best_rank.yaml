function: best_rank
help: The value whose row has the greatest rank, or comes from the most preferred source.
parameters:
  input: {kind: column, required: true}
  rank:
    kind: column_list
    required: true
    accepts: [ordered]
    help: The column whose greatest value wins. Further columns break a tie. A null loses to any other value.
  prefer:
    kind: text_list
    help: Values of the first rank column, from best to worst, in any letter case. All others come after them.
