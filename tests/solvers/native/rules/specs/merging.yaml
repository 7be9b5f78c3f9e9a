kind: game
players: [solo, nobody]
state:
  tiles: {shape: [4, 4], domain: "concat([0], [2 ** k for k in range(1, 12)])", start: 0}
  spawning: {domain: bool, start: true}
define:
  squeezed(row): |
    packed = [v for v in row if v]
    out = [0 for i in range(4)]
    at, skip = 0, false
    for i, v in enumerate(packed):
      if skip:
        skip = false
      else:
        skip = i + 1 < len(packed) and packed[i + 1] == v
        out[at] = 2 * v if skip else v
        at += 1
    return out
chance:
  spawn:
    when: spawning
    for: r, c in cells(tiles) if tiles[r, c] == 0 for v, p in ((2, 0.9), (4, 0.1))
    weight: p
    do: tiles[r, c], spawning = v, false
moves:
  push:
    for: way in ('left', 'right', 'up', 'down')
    do: |
      before = tiles
      for i in range(4):
        if way == 'left':
          tiles[i] = squeezed(tiles[i])
        elif way == 'right':
          tiles[i, ::-1] = squeezed(reversed(tiles[i]))
        elif way == 'up':
          tiles[:, i] = squeezed(tiles[:, i])
        else:
          tiles[::-1, i] = squeezed(tiles[::-1, i])
      spawning = true
    ensure: tiles != before
    next: mover
end:
  - {when: 2048 in tiles, winner: solo}
  - {when: stuck, value: max(tiles) / 2048 - 1}
