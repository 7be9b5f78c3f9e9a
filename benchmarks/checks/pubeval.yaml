extends: tesauro
name: Backgammon with pubeval
about: Tesauro's public linear player, for one turn of search. Give its weights with --data.

params:
  race: []
  contact: []

state:
  racing: {domain: bool, start: false}  # the sides had passed each other when the dice were rolled

define:
  weighed(w, who, other): >
    sum(w[5 * j] * (men[other, j + 1] == 1) + w[5 * j + 1] * (n == 1) + w[5 * j + 2] * (n >= 2)
    + w[5 * j + 3] * (n == 3) + w[5 * j + 4] * max(n - 3, 0) / 2 for j in range(24) for n in [men[who, 24 - j]])
    + w[120] * men[other, 25] / 2 + w[121] * men[who, 0] / 15
  liking: weighed(race, opponent, mover) if racing else weighed(contact, opponent, mover)  # of whoever has just moved

chance:
  roll:
    when: sum(dice) == 0
    for: high in range(1, 7) for low in range(1, high + 1) if low < high or not opening
    weight: 1 if high == low else 2
    do: |
      dice[high] += 2 if high == low else 1
      dice[low] += 2 if high == low else 1
      opening = false
      racing = rearmost(white) + rearmost(black) < 25
    label: "{high}{low}"

evaluations:
  race: null
  pubeval: (liking if opponent == white else -liking) / 1000  # small, so that bearing off the last man beats it

agents:
  pubeval: {backend: expectiminimax, depth: 1, options: {by: turn}}
