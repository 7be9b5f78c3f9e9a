extends: checkers
name: Samuel's checkers player
about: Piece advantage, and terms of unknown sign whose weights are learned (1959). Each term is Black's count less White's.

params:
  rival: {black: white, white: black}
  centre: [10, 11, 14, 15, 18, 19, 22, 23]

define:
  # Squares are numbered from each player's own side, so that one text serves both.
  dark(n): ((n - 1) // 4, (n - 1) % 4 * 2 + 1 - (n - 1) // 4 % 2)
  spot(who, n): dark(n if who == black else 33 - n)
  holds(cell, what): inside(owner, cell) and owner[cell] == what
  has(who, numbers): sum(owner[spot(who, n)] == who for n in numbers)
  around(cell, what): sum(holds(cell + d, what) for d in diagonals)
  heads(who, cell, d): king[cell] or d[0] == forward[who]
  goes(who, cell, d): holds(cell, who) and heads(who, cell, d)
  reaches(who, cell): owner[cell] == empty and any(goes(who, cell - d, d) for d in diagonals)
  takes(who, cell, d): holds(cell + d, rival[who]) and holds(cell + 2 * d, empty)
  kings(who): sum(king[cell] for cell in cells(owner) if owner[cell] == who)
  points(who): 2 * count(owner, who) + kings(who)
  lead: points(black) - points(white)

  advanced(who): >
    sum(1 if n > 16 else -1 for n in range(9, 25) if owner[spot(who, n)] == who and not king[spot(who, n)])
  bridged(who): has(who, (1, 3)) == 2 and kings(rival[who]) == 0
  central(who, crowned): sum(owner[dark(n)] == who and king[dark(n)] == crowned for n in centre)
  controlled(who): sum(reaches(who, dark(n)) for n in centre)
  stepping(who): >
    sum(heads(who, cell, d) and holds(cell + d, empty) for cell in cells(owner) if owner[cell] == who for d in diagonals)
  denied(who): >  # steps onto a square where the piece could be taken
    sum(any(goes(rival[who], cell + d - e, e) and (e == -d or holds(cell + d + e, empty)) for e in diagonals)
    for cell in cells(owner) if owner[cell] == who for d in diagonals if heads(who, cell, d) and holds(cell + d, empty))
  exposed(who): >
    sum(any(holds(cell + d, empty) and holds(cell - d, empty) for d in diagonals[:2])
    for cell in cells(owner) if owner[cell] == who)
  threatening(who, least): >  # steps after which the piece could jump in so many ways
    sum(sum(heads(who, cell, e) and takes(who, cell + d, e) for e in diagonals) >= least
    for cell in cells(owner) if owner[cell] == who for d in diagonals if heads(who, cell, d) and holds(cell + d, empty))
  attacking(who): >
    sum(heads(who, cell, d) and takes(who, cell, d) for cell in cells(owner) if owner[cell] == who for d in diagonals)
  lined(who, middle): >  # diagonal rows of three with a piece at each end
    sum(holds(cell + d, middle) and holds(cell + 2 * d, who)
    for cell in cells(owner) if owner[cell] == who for d in diagonals[:2])
  holed(who): sum(around(dark(n), who) >= 3 for n in range(5, 29) if owner[dark(n)] == empty)
  lonely(who, room): sum(around(cell, empty) >= room for cell in cells(owner) if owner[cell] == who and not king[cell])
  triangle(who): has(who, (2, 3, 7)) == 3 and kings(rival[who]) == 0
  cramping(who): has(who, (13,)) == 1 and has(who, (9, 14)) > 0 and has(rival[who], (8, 11, 12, 16)) == 4
  closeness(who): >  # of the player's kings to the enemy's pieces, on average; four squares apart counts 0
    sum(4 - max(abs(cell - other)) for cell in cells(owner) if owner[cell] == who and king[cell]
    for other in cells(owner) if owner[other] == rival[who]) / max(1, kings(who) * count(owner, rival[who]))

features:
  advancement: advanced(black) - advanced(white)
  back_row: has(black, (1, 2, 3, 4)) - has(white, (1, 2, 3, 4))
  bridge: bridged(black) - bridged(white)
  centre_men: central(black, false) - central(white, false)
  centre_kings: central(black, true) - central(white, true)
  centre_control: controlled(black) - controlled(white)
  total_mobility: stepping(black) - stepping(white)
  moves_denied: denied(black) - denied(white)
  exposure: exposed(black) - exposed(white)
  threats: threatening(black, 1) - threatening(white, 1)
  jumps: attacking(black) - attacking(white)
  forks: threatening(black, 2) - threatening(white, 2)
  gaps: lined(black, empty) - lined(white, empty)
  holes: holed(black) - holed(white)
  dykes: lined(black, black) - lined(white, white)
  poles: lonely(black, 4) - lonely(white, 4)
  nodes: lonely(black, 3) - lonely(white, 3)
  double_corner: has(black, (1, 5)) - has(white, (1, 5))
  oreo: triangle(black) - triangle(white)
  cramp: cramping(black) - cramping(white)
  tempo: forward[mover]
  pursuit: closeness(black) if lead > 0 else -closeness(white) if lead < 0 else 0
  the_move: |  # the opposition, in a level ending: the mover has it when its own system holds an odd number of pieces
    if lead != 0 or points(black) >= 12:
      return 0
    in_system = sum(owner[cell] != empty for cell in cells(owner) if cell[0] % 2 != crowning_row[mover] % 2)
    return forward[mover] if in_system % 2 == 1 else -forward[mover]

evaluations:
  strength: null
  piece_advantage: lead / 2  # a man is worth 1, and a king 1.5

agents:
  material:
    backend: alphabeta
    depth: 3
    options: {by: turn}
    extend: count(owner, empty) > before(count(owner, empty))  # look on through jumps
  learned: {trained: trained/samuel-learned.json, depth: 3}
