extends: krk
name: El Ajedrecista
about: Torres y Quevedo's automaton of 1912, which mates with king and rook by six rules. Its agent is `torres`.

params:
  fen: K7/1R6/8/8/4k3/8/8/8 w - - 0 1

starts:
  placement:
    for: cell in cells(piece) if rank(cell) <= 6
    do: |
      clear(king_at[black])
      put(cell, black, king)
    ensure: not attacked(cell, white)

define:
  K: king_at[white]
  R: find(piece, rook)
  k: king_at[black]
  rank(cell): 8 - cell[0]
  file(cell): cell[1]
  zone(cell): "'a to c' if file(cell) <= 2 else 'f to h' if file(cell) >= 5 else 'between'"
  down(cell): uci(cell, cell + (1, 0))
  across(cell, to): uci(cell, (cell[0], to))

agents:
  torres:
    plays: white
    illegal_moves: 3
    table:
      - when: zone(k) == zone(R)
        play: "{across(R, 7 if file(R) <= 2 else 0)}"
      - when: rank(R) - rank(k) > 1
        play: "{down(R)}"
      - when: rank(K) - rank(k) > 2
        play: "{down(K)}"
      - when: (file(K) - file(k)) % 2 == 1  # wait, between a and b or between g and h
        play: "{across(R, file(R) + 1 - 2 * (file(R) % 2))}"
      - when: file(K) != file(k)
        play: "{across(K, file(K) + (1 if file(k) > file(K) else -1))}"
      - play: "{down(R)}"
