version: 1
kind: game
name: Sealed
players: [a, b]
params: {prize: 2}
state:
  card: {domain: 0..2, start: 0, visible: viewer == a}
  raised: {domain: bool, start: false}
  gain: {domain: -9..9, start: 0}
chance:
  deal:
    when: card == 0
    for: c in (1, 2)
    do: card = c
moves:
  raise:
    when: mover == a
    do: raised = true
  call:
    when: mover == b
    do: gain = prize if card == 2 else -prize
  fold:
    do: gain = -1 if mover == a else 1
end:
  - when: gain != 0
    value: gain
