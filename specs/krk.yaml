extends: chess
name: King and rook against king
about: The ending from every legal placement, with no fifty-move rule and no repetition. Try `solve tabulate krk`.

params:
  fen: 8/8/8/4k3/8/8/8/R3K3 w - - 0 1

expects:
  - require: count(setup, 'R') <= 1 and all(sign in '.KRk' for sign in flatten(setup))
    message: the fen of this ending has only the kings and a white rook

state:
  clock: null

define:
  attacked(cell, by): >
    max(abs(cell - king_at[by])) == 1
    or by == white and any(piece[s] == rook for d in directions[rook] for s in ray(piece, cell, d, none))
  put(cell, who, what): |
    piece[cell] = what
    owner[cell] = who
    if what == king:
      king_at[who] = cell
  carry(src, dst): |
    put(dst, mover, piece[src])
    clear(src)

moves:
  pawn: null
  castle: null

starts:
  placement:
    for:
      - side, other in (players, reversed(players))
      - white_king in cells(piece)
      - white_rook in cells(piece) if white_rook != white_king
      - black_king in cells(piece) if black_king not in (white_king, white_rook)
    do: |
      piece = none
      owner = nobody
      put(white_king, white, king)
      put(white_rook, white, rook)
      put(black_king, black, king)
    ensure: not attacked(king_at[other], side)
    next: side

end:
  - when: rook not in piece
    winner: draw
    reason: the rook is lost
  - when: stuck
    winner: opponent if in_check else draw
    reason: "{'checkmate' if in_check else 'stalemate'}"
repetition: null
