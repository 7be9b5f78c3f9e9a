kind: game
players: [black, white]
params: {size: 5, sides: [[0, 1], [1, 0], [0, -1], [-1, 0]]}
state:
  board: {shape: [size, size], domain: [empty, black, white], start: empty}
  ko: {domain: "concat(cells(board), ['nowhere'])", start: nowhere}
  passes: {domain: 0..2, start: 0}
define:
  around(cell): "[cell + d for d in sides if inside(board, cell + d)]"
  breathes(cell): any(board[n] == empty for s in region(board, cell, sides) for n in around(s))
  area(who): |
    score = count(board, who)
    seen = [[false for c in range(size)] for r in range(size)]
    for cell in cells(board):
      if board[cell] != empty or seen[cell]:
        continue
      patch = region(board, cell, sides)
      for s in patch:
        seen[s] = true
      if all(board[n] in (empty, who) for s in patch for n in around(s)):
        score += len(patch)
    return score
moves:
  place:
    for: cell in cells(board)
    when: board[cell] == empty and cell != ko
    do: |
      board[cell] = mover
      taken, ko, passes = 0, 'nowhere', 0
      for n in around(cell):
        if board[n] == opponent and not breathes(n):
          for s in region(board, n, sides):
            board[s] = empty
            taken += 1
            last = s
      if taken == 1:
        ko = last
    ensure: breathes(cell)
  pass:
    do: |
      passes += 1
      ko = 'nowhere'
end:
  - {when: passes == 2, value: area(black) - area(white) - 0.5}
evaluations:
  area: (area(black) - area(white)) / 25
