kind: game
name: Quoridor
about: Step your pawn or place a wall, which must leave both pawns a way. The first to reach the far row wins.
players: [south, north]

params:
  size: 9
  walls: 10  # for each player
  directions: [[-1, 0], [0, 1], [1, 0], [0, -1]]

expects:
  - require: size in range(3, 26)
    message: "size is a whole number from 3 to 25, not {size}"
  - require: walls % 1 == 0 and walls >= 0
    message: "walls is a whole number from 0, not {walls}"

state:
  floor:  # squares have two even coordinates. Grooves run between them, and cross at corners
    shape: [2 * size - 1, 2 * size - 1]
    domain: [open, corner, wall]
    start: "[[corner if r % 2 == c % 2 == 1 else open for c in range(2 * size - 1)] for r in range(2 * size - 1)]"
  pawn:
    shape: players
    domain: cells(floor)
    start: ((last, size // 2 * 2), (0, size // 2 * 2))
  walls_left: {shape: players, domain: 0..walls, start: walls}
  played: {domain: 0..4 * size * size, start: 0, in_key: false}

define:
  last: 2 * size - 2
  goal(who): 0 if who == south else last
  corners: "[cell for cell in cells(floor) if cell[0] % 2 == cell[1] % 2 == 1]"
  can_pass(cell, d): inside(floor, cell + d) and floor[cell + d] == open
  faces_rival(d): can_pass(pawn[mover], d) and pawn[mover] + 2 * d == pawn[opponent]
  has_way(who): any(cell[0] == goal(who) for cell in region(floor, pawn[who], directions))
  shut_around(point): sum(not can_pass(point, d) for d in directions)
  closes_a_gap(middle, along): >  # a wall can cut a way only if it meets the edge or other walls at two of its three points
    sum(shut_around(middle + 2 * k * along) > 2 - abs(k) for k in (-1, 0, 1)) >= 2
  named(cell): f"{'abcdefghijklmnopqrstuvwxyz'[cell[1] // 2]}{cell[0] // 2 + 1}"
  to_go(who): abs(pawn[who][0] - goal(who)) // 2

moves:
  step:
    for: d in directions if can_pass(pawn[mover], d) and not faces_rival(d)
    do: |
      pawn[mover] += 2 * d
      played += 1
    label: "{named(pawn[mover] + 2 * d)}"
  jump:  # straight over the rival, or to its side if that way is shut
    for:
      - d in directions if faces_rival(d)
      - e in directions if e != -1 * d and can_pass(pawn[opponent], e) and (e == d or not can_pass(pawn[opponent], d))
    do: |
      pawn[mover] = pawn[opponent] + 2 * e
      played += 1
    label: "{named(pawn[opponent] + 2 * e)}"
  build:
    for:
      - middle in corners if walls_left[mover] > 0 and floor[middle] == corner
      - way, along in (('h', (0, 1)), ('v', (1, 0))) if floor[middle - along] == open and floor[middle + along] == open
    do: |
      for k in (-1, 0, 1):
        floor[middle + k * along] = wall
      walls_left[mover] -= 1
      played += 1
    ensure: not closes_a_gap(middle, along) or all(has_way(who) for who in players)
    label: "{named(middle)}{way}"

end:
  - when: pawn[opponent][0] == goal(opponent)
    winner: opponent
  - when: played == 4 * size * size
    winner: draw
    reason: "nobody has crossed in {played} moves"

evaluations:
  rows_ahead: to_go(north) - to_go(south) + (walls_left[south] - walls_left[north]) / 2

view:
  title: "walls left: south {walls_left[south]}, north {walls_left[north]}"
  grid: floor
  label: >-
    {south if pawn[south] == (row, column) else north if pawn[north] == (row, column)
    else wall if value == wall else 'square' if row % 2 == column % 2 == 0 else 'groove'}
  glyphs: {south: ○, north: ●, wall: ■, square: ·, groove: " "}
  rows: "[f'{r // 2 + 1}' if r % 2 == 0 else '' for r in range(last + 1)]"
  columns: "['abcdefghijklmnopqrstuvwxyz'[c // 2] if c % 2 == 0 else '' for c in range(last + 1)]"
