extends: chess
name: Turochamp
about: The paper machine of Alan Turing and David Champernowne, 1948. Its agent is `turochamp`.

params:
  pawns_worth: {none: 0, pawn: 1, knight: 3, bishop: 3.5, rook: 5, queen: 10, king: 0}

define:
  # About the move that has just been made.
  own: opponent
  is_capture: count(piece, none) > before(count(piece, none))
  has_castled: abs(king_at[own][1] - king_before(own)[1]) == 2
  king_before(who): before(king_at[who])
  arrival: "[cell for cell in cells(piece) if owner[cell] == own and owner[cell] != before(owner[cell])][0]"
  departure: "[cell for cell in cells(piece) if before(owner[cell]) == own != owner[cell]][0]"
  worth_before(cell): max(before(pawns_worth[piece[cell]]), 1)  # en passant lands on an empty square
  considerable: >
    is_capture and (
      before(is_capture) and before(arrival) == arrival
      or not attacked(arrival, mover)
      or worth_before(arrival) > worth_before(departure))
    or in_check and stuck

  # About the men of the side that has just moved.
  men(kinds): "[cell for cell in cells(piece) if owner[cell] == own and piece[cell] in kinds]"
  freedom(cell): >
    sqrt(mobility(own, 1 + is_capture if owner[cell] == nobody and not has_castled and could_happen(own) else 0))
  reaches(what, cell): "[s for d in directions[what] for s in ray(piece, cell, d, none, reach[what])]"
  pieces_defending(cell): >
    sum(holds(s, own, what) for what in (knight, bishop, rook, queen, king) for s in reaches(what, cell))
  defenders(cell): >
    pieces_defending(cell) + sum(holds(cell - (forward[own], side), own, pawn) for side in (-1, 1))

  piece_mobility: sum(freedom(cell) for cell in men((queen, rook, bishop, knight)))
  piece_safety: sum((0, 1, 1.5)[min(defenders(cell), 2)] for cell in men((rook, bishop, knight)))
  king_mobility: freedom(king_at[own])
  king_exposure: >
    sqrt(sum(1 + (owner[s] == mover) for s in reaches(queen, king_at[own]) if owner[s] != own and piece[s] != king))
  castling: 3 if has_castled else any(may_castle[own]) + (mobility(own, has_castled) > 0)
  pawn_credit: >
    sum(0.2 * (abs(cell[0] - home[own]) - 1) + 0.3 * (pieces_defending(cell) > 0) for cell in men((pawn,)))
  mate_threat: mobility(own, in_check and stuck and could_happen(own)) > 0
  position_play: >
    piece_mobility + piece_safety + king_mobility - king_exposure + castling + pawn_credit
    + mate_threat + 0.5 * in_check

evaluations:
  activity: null
  # White's material over Black's, as (ratio - 1) / (ratio + 1): the order is the same, and level is 0, like a draw.
  material: (material_of(white) - material_of(black)) / max(material_of(white) + material_of(black), 1)

agents:
  turochamp:
    backend: alphabeta
    depth: 2
    evaluation: material
    extend: considerable
    prefer: position_play
