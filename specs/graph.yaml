kind: search
name: An explicit graph
about: An exercise in graph search, given by its edges, estimates, origin and goals. Its trace is the key.

params:
  edges: [[S, B, 1], [S, A, 1], [S, D, 3], [A, C, 2], [B, C, 2], [B, E, 4], [C, G, 4], [D, G, 5], [E, G, 1]]
  h: {S: 4, A: 3, B: 3, C: 3, D: 2, E: 1, G: 0}  # an estimate for every node, or {} for none
  origin: S
  goals: [G]
  directed: true

define:
  places: unique(concat([each for each in h], [edge[end] for edge in edges for end in (0, 1)]))

expects:
  - for: edge in edges
    require: len(edge) == 2 or (len(edge) == 3 and edge[2] >= 0)
    message: an edge is two nodes and a cost from 0, which is 1 if it is left out, not {edge}
  - for: each in places
    require: len(h) == 0 or each in h
    message: "`h` has no estimate for {each}; give one for every node, or leave `h` empty, as {{}}"
  - for: each in concat([origin], goals)
    require: each in places
    message: the origin and the goals are nodes of the graph, unlike {each}

state:
  at: {domain: places, start: origin}

moves:
  go:  # a node's successors come in the order of the edges
    for: edge in edges for a, b in [edge[:2]] if at == a or (at == b and not directed)
    do: at = b if at == a else a
    cost: edge[2] if len(edge) == 3 else 1
    label: "{b if at == a else a}"

goal: at in goals

heuristics:
  table: h[at] if len(h) > 0 else 0

view:
  graph: edges
  bold: node == at
