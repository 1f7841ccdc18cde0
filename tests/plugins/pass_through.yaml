node: pass_through
help: Passes its rows on.
inputs: {main: {}}
outputs: {main: {}}
