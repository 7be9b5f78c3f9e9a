kind: game
name: Nim
about: Take any number of matches from one heap. Whoever takes the last match wins.
players: [first, second]

params:
  heaps: [3, 4, 5]

expects:
  - require: len(heaps) >= 1 and all(size % 1 == 0 and size >= 0 for size in heaps)
    message: heaps lists a whole number from 0 for each heap, not {heaps}

state:
  heap: {shape: len(heaps), domain: 0..max(heaps), start: heaps}

define:
  balanced: all(sum(size // 2 ** place for size in heap) % 2 == 0 for place in range(16))

moves:
  take:
    for: h in range(len(heaps)) for matches in range(1, heap[h] + 1)
    do: heap[h] -= matches
    label: "{matches} from {h + 1}"

end:
  - when: stuck
    winner: opponent

evaluations:
  nim_sum: 1 if balanced == (mover == second) else -1  # Bouton's rule: whoever moves from a balanced position loses

view:
  board: (len(heaps), max(1, max(heaps)))
  for: h in range(len(heaps)) for match in range(heap[h])
  at: (h, match)
  label: ●
  rows: range(1, len(heaps) + 1)
