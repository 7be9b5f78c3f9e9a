kind: search
name: Tower of Hanoi
about: Move the tower to the last peg, one disc at a time, and never put a disc on a smaller one.

params:
  discs: 4
  pegs: 3

expects:
  - require: discs % 1 == 0 and discs >= 0
    message: "discs is a whole number from 0, not {discs}"
  - require: pegs % 1 == 0 and pegs >= 1
    message: "pegs is a whole number from 1, not {pegs}"

state:
  peg: {shape: discs, domain: 1..pegs, start: 1}  # of each disc, the smallest first

define:
  top(p): min((disc for disc in range(discs) if peg[disc] == p), default=discs)

moves:
  move:
    for: src in range(1, pegs + 1) for dst in range(1, pegs + 1) if top(src) < top(dst)
    do: peg[top(src)] = dst
    label: "{src} to {dst}"

goal:
  peg: pegs
reversible: true

heuristics:
  misplaced: discs - count(peg, pegs)

view:
  board: (discs, pegs)
  for: disc in range(discs)
  at: (discs - 1 - count(peg[disc + 1:], peg[disc]), peg[disc] - 1)
  label: "{disc + 1}"
  colour: disc
