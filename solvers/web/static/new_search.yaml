kind: search
name: A knight's way
about: Take the knight to the far corner in the fewest moves.

params:
  size: 6
  jumps: [[1, 2], [2, 1], [2, -1], [1, -2], [-1, -2], [-2, -1], [-2, 1], [-1, 2]]

define:
  squares: "[(row, column) for row in range(size) for column in range(size)]"

state:
  knight: {domain: squares, start: "(0, 0)"}

moves:
  jump:
    for: way in jumps if knight + way in squares
    do: knight += way
    label: "to {knight + way}"

goal: knight == (size - 1, size - 1)

view:
  board: (size, size)
  at: knight
  label: ♞
  checkered: true
