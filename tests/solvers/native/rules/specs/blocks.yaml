kind: search
params:
  blocks: [a, b, c, d]
  cranes:
    - {name: small, lifts: [a, b], fee: 1}
    - {name: large, lifts: [b, c, d], fee: 2.5}
state:
  under: {shape: blocks, domain: "concat(blocks, ['table'])", start: "{'a': 'b', 'b': 'table', 'c': 'a', 'd': 'table'}"}
  uses: {shape: 1..2, domain: "0..(3, 100000)", start: 0, in_key: false}
define:
  clear(x): x == 'table' or x not in under
  lift(x, y): |
    under[x] = y
    return y != 'table'
moves:
  move:
    for:
      - k, crane in enumerate(cranes, 1)
      - x in crane.lifts if clear(x)
      - y in concat(blocks, ['table']) if clear(y) and y not in (x, under[x])
    cost: crane.fee
    do: uses[k] += lift(x, y)
  topple:
    for: some in [blocks[:n] for n in range(1, uses[1] + 1)]
    do: |
      if any(lift(x, 'table') for x in some):
        uses = 0
backward:
  drop:
    for: x in blocks if clear(x)
    do: under[x] = 'table'
goal:
  - under: "('b', 'c', 'd', 'table')"
  - under: table
