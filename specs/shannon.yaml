extends: chess
name: Shannon's chess player
about: The evaluation that Claude Shannon proposed in 1950, under alpha-beta. Its agent is `shannon`.

define:
  men(who, what): sum(piece[cell] == what for cell in cells(piece) if owner[cell] == who)
  lead(what): men(white, what) - men(black, what)
  pawns_on(who, file): sum(holds((row, file), who, pawn) for row in range(8))
  has_neighbour(who, cell): pawns_on(who, cell[1] - 1) + pawns_on(who, cell[1] + 1) > 0
  has_support(who, cell): >
    any(holds((row, cell[1] + side), who, pawn)
    for row in range(8) if (row - cell[0]) * forward[who] <= 0 for side in (-1, 1))
  is_barred(who, cell): >
    any(holds(cell + (2 * forward[who], side), black if who == white else white, pawn) for side in (-1, 1))
  doubled_of(who): sum(max(pawns_on(who, file) - 1, 0) for file in range(8))
  isolated_of(who): sum(not has_neighbour(who, cell) for cell in cells(piece) if holds(cell, who, pawn))
  backward_of(who): >
    sum(is_barred(who, cell) and has_neighbour(who, cell) and not has_support(who, cell)
    for cell in cells(piece) if holds(cell, who, pawn))
  moves_of(who): mobility(who, could_happen(who)) if in_check or passant >= 0 else mobility(who)

features:  # White's count less Black's
  kings: lead(king)
  queens: lead(queen)
  rooks: lead(rook)
  bishops: lead(bishop)
  knights: lead(knight)
  pawns: lead(pawn)
  doubled: doubled_of(white) - doubled_of(black)
  backward: backward_of(white) - backward_of(black)
  isolated: isolated_of(white) - isolated_of(black)
  legal_moves: moves_of(white) - moves_of(black)

evaluations:
  activity: null
  material: null
  shannon: >
    200 * kings + 9 * queens + 5 * rooks + 3 * (bishops + knights) + pawns
    - 0.5 * (doubled + backward + isolated) + 0.1 * legal_moves

agents:
  shannon: {backend: alphabeta, depth: 4, evaluation: shannon}
