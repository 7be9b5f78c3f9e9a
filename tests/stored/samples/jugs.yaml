version: 1
kind: search
name: Jugs
params: {sizes: [3, 5]}
state:
  level: {shape: [2], domain: 0..5, start: [0, 0]}
moves:
  fill:
    for: jug in range(2)
    when: level[jug] < sizes[jug]
    do: level[jug] = sizes[jug]
    label: fill {jug}
  empty:
    for: jug in range(2)
    when: level[jug] > 0
    do: level[jug] = 0
    label: empty {jug}
  pour:
    for: jug in range(2)
    when: level[jug] > 0 and level[1 - jug] < sizes[1 - jug]
    do: |
      amount = min(level[jug], sizes[1 - jug] - level[1 - jug])
      level[jug] -= amount
      level[1 - jug] += amount
    label: pour {jug}
goal: level[1] == 4
