kind: search
name: Water jugs
about: Measure out an amount with jugs that have no marks, by filling them, emptying them and pouring between them.

params:
  capacity: [3, 5]
  amount: 4

expects:
  - require: len(capacity) >= 1 and all(size % 1 == 0 and size >= 0 for size in capacity)
    message: capacity lists a whole number from 0 for each jug, not {capacity}
  - require: amount % 1 == 0 and amount >= 0
    message: "amount is a whole number from 0, not {amount}"

define:
  jugs: range(len(capacity))

state:
  water: {shape: len(capacity), domain: 0..capacity, start: 0}

moves:
  fill:
    for: jug in jugs if water[jug] < capacity[jug]
    do: water[jug] = capacity[jug]
    label: fill {jug + 1}
  empty:
    for: jug in jugs if water[jug] > 0
    do: water[jug] = 0
    label: empty {jug + 1}
  pour:
    for: src in jugs if water[src] > 0 for dst in jugs if dst != src and water[dst] < capacity[dst]
    do: |
      poured = min(water[src], capacity[dst] - water[dst])
      water[src] -= poured
      water[dst] += poured
    label: pour {src + 1} into {dst + 1}

goal: amount in water

view:
  bars: water[jug]
  for: jug in jugs
  lane: jug {jug + 1}
