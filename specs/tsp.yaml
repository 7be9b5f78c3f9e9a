kind: constraints
name: Travelling salesman
about: The shortest round trip that visits every city once.

params:  # a TSPLIB file given as --data replaces both
  distance:
    - [0, 42, 74, 96, 83, 45, 46]
    - [42, 0, 40, 76, 85, 71, 41]
    - [74, 40, 0, 43, 70, 82, 41]
    - [96, 76, 43, 0, 43, 81, 50]
    - [83, 85, 70, 43, 0, 50, 45]
    - [45, 71, 82, 81, 50, 0, 41]
    - [46, 41, 41, 50, 45, 41, 0]
  position: [[0, 30], [30, 0], [70, 5], [95, 40], [70, 75], [20, 70], [45, 38]]  # for pictures only

expects:
  - require: len(distance[0]) >= 1
    message: distance is a square matrix, with a row and a column for each city
  - for: r in range(len(distance))
    require: len(distance[r]) == len(distance)
    message: distance must be square, so row {r + 1} needs {len(distance)} numbers, one for each row

define:
  n: len(distance)

variables:
  next: {shape: n, domain: 0..n - 1}  # next[city] is the city visited after it

constraints:
  - name: one round trip
    require: circuit(next)

minimize: sum(distance[city, next[city]] for city in range(n))

view:
  tour: next
  at: position[node] if len(position) == n else ()
