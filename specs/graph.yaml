kind: search
name: An explicit graph
about: A search exercise to copy. Give the edges, the estimates, the start and the goals, and add --trace for the key.

params:
  edges: [[S, B, 1], [S, A, 1], [S, D, 3], [A, C, 2], [B, C, 2], [B, E, 4], [C, G, 4], [D, G, 5], [E, G, 1]]
  h: {S: 4, A: 3, B: 3, C: 3, D: 2, E: 1, G: 0}  # every node has an estimate
  origin: S
  goals: [G]
  directed: true

expects:
  - for: edge in edges
    require: len(edge) == 3 and edge[0] in h and edge[1] in h and edge[2] >= 0
    message: an edge is two nodes of `h` and a cost from 0, not {edge}
  - require: origin in h and all(each in h for each in goals)
    message: the origin and the goals are nodes of `h`

state:
  at: {domain: "[each for each in h]", start: origin}

moves:
  go:  # a node's successors come in the order of the edges
    for: a, b, c in edges if at == a or (at == b and not directed)
    do: at = b if at == a else a
    cost: c
    label: "{b if at == a else a}"

goal: at in goals

heuristics:
  table: h[at]

view:
  graph: edges
  bold: node == at
