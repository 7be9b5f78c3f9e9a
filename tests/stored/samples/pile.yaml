version: 1
kind: game
name: Pile
about: Take one or two counters. Whoever takes the last wins, so a multiple of three is lost for the mover.
players: [ann, bob]
params: {size: 7}
# The state has one of each thing that is packed in its own way, since a rote agent's file holds packed positions.
state:
  left: {domain: 0..size, start: size}
  counters: {shape: [size], domain: [here, next, gone], start: here}
  last: {domain: [[0, 0], [0, 1], [1, 0], [1, 1]], start: "(0, 0)"}
  turns: {domain: 0..size, start: 0, in_key: false}
moves:
  take:
    for: k in (1, 2) if k <= left
    do: |
      left -= k
      counters = [gone if at >= left else next if at == left - 1 else here for at in range(size)]
      last = (left % 2, k - 1)
      turns += 1
    label: "{left}-{left - k}"
end:
  - when: left == 0
    winner: opponent
define:
  side: 1 if mover == ann else -1
features:
  remainder: "[side * (left % 3 == r) for r in range(3)]"
