kind: constraints
name: Graph colouring
about: Colour the vertices with as few colours as possible, so that no edge joins two of one colour.

params:  # the Petersen graph; a DIMACS file given as --data replaces it
  vertices: 10
  edges: [[1, 2], [2, 3], [3, 4], [4, 5], [1, 5], [1, 6], [2, 7], [3, 8], [4, 9], [5, 10],
          [6, 8], [8, 10], [7, 10], [7, 9], [6, 9]]

expects:
  - require: vertices % 1 == 0 and vertices >= 1
    message: "vertices is a whole number from 1, not {vertices}"
  - for: edge in edges
    require: len(edge) == 2 and 1 <= edge[0] <= vertices and 1 <= edge[1] <= vertices
    message: an edge is two vertices from 1 to {vertices}, the value of `vertices`, not {edge}

define:
  enough: int(sqrt(2 * len(edges))) + 1  # in a best colouring, every two colours meet at some edge

variables:
  colour: {shape: 1..vertices, domain: 1..enough}

constraints:
  - name: neighbours differ
    for: a, b in edges
    require: colour[a] != colour[b]
  # Colours can be renumbered in order of first use. Saying so spares a proof from trying every renumbering.
  - name: colours in order
    for: earlier, v in enumerate(unique(flatten(edges)))
    require: colour[v] <= earlier + 1

minimize: max(colour)

view:
  graph: edges
  nodes: range(1, vertices + 1)
  colour: colour[node]
