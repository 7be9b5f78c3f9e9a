extends: backgammon
name: Tesauro's backgammon networks
about: A neural evaluation, trained on an expert's scores (1989) or by temporal differences on games against itself (1992).

define:
  side: 1 if mover == white else -1
  units(n): (side * (n >= 1), side * (n >= 2), side * (n >= 3), side * max(n - 3, 0) / 2)

# TD-Gammon's inputs, with the mover's men first. Changing the colours only negates them, so both sides learn at once.
features:
  points: "[units(men[who, point]) for who in (mover, opponent) for point in range(1, 25)]"
  bar: "[side * men[who, 25] / 2 for who in (mover, opponent)]"
  off: "[side * men[who, 0] / 15 for who in (mover, opponent)]"
  turn: side

agents:
  supervised: {trained: trained/tesauro-supervised.json}
  td: {trained: trained/tesauro-td.json}
