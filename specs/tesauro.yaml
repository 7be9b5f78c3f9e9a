extends: backgammon
name: Tesauro's backgammon networks
about: A neural evaluation, trained on an expert's scores (1989) or by temporal differences on games against itself (1992).

define:
  units(n): (n >= 1, n >= 2, n >= 3, max(n - 3, 0) / 2)

features:  # TD-Gammon's 198 inputs
  points: "[units(men[who, point]) for who in players for point in range(1, 25)]"
  bar: "[men[who, 25] / 2 for who in players]"
  off: "[men[who, 0] / 15 for who in players]"
  turn: "[mover == who for who in players]"

agents:
  supervised: {trained: trained/tesauro-supervised.json}
  td: {trained: trained/tesauro-td.json}
