kind: game
name: An explicit game tree
about: An exercise in minimax and alpha-beta. Its trace is the key.

players: [MAX, MIN]

params:  # figure 5.2 of Russell and Norvig
  root: A
  children:
    A: [B, C, D]
    B: [b1, b2, b3]
    C: [c1, c2, c3]
    D: [d1, d2, d3]
  leaf: {b1: 3, b2: 12, b3: 8, c1: 2, c2: 4, c3: 6, d1: 14, d2: 5, d3: 2}

expects:
  - for: parent in children for child in children[parent]
    require: (child in children) != (child in leaf)
    message: "{child} must be in either `children` or `leaf`: a leaf has a name, and `leaf` gives its value"

state:
  node: {domain: "concat([n for n in children], [n for n in leaf])", start: root}

moves:
  go:
    for: child in children[node]
    do: node = child
    label: "{child}"

end:
  - when: node in leaf
    value: leaf[node]

view:
  text: "{node}"
