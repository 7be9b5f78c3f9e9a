extends: tictactoe
features:
  lead: count(board, x) - count(board, o)
  centre: board[1, 1] == x
