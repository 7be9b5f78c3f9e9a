kind: search
name: Missionaries and cannibals
about: Ferry everyone across, and never leave missionaries outnumbered on a bank or in the boat.

params:
  each: 3
  seats: 2

expects:
  - require: each % 1 == 0 and each >= 0
    message: "each is a whole number from 0, not {each}"
  - require: seats % 1 == 0 and seats >= 1
    message: "seats is a whole number from 1, not {seats}"

state:
  missionaries: {domain: 0..each, start: each}  # on the near bank
  cannibals: {domain: 0..each, start: each}
  boat: {domain: [near, far], start: near}

define:
  safe(m, c): m == 0 or m >= c
  at_boat(on_near_bank): on_near_bank if boat == near else each - on_near_bank

moves:
  row:
    for: m in range(at_boat(missionaries) + 1) for c in range(at_boat(cannibals) + 1)
    when: 1 <= m + c <= seats and safe(m, c)
    do: |
      way = -1 if boat == near else 1
      missionaries += way * m
      cannibals += way * c
      boat = far if boat == near else near
    ensure: safe(missionaries, cannibals) and safe(each - missionaries, each - cannibals)
    label: "{m}M {c}C {'over' if boat == near else 'back'}"

goal: {missionaries: 0, cannibals: 0, boat: far}
reversible: true

heuristics:
  boatloads: (missionaries + cannibals + seats - 1) // seats

view:
  text: "{missionaries}M {cannibals}C {'B~~~' if boat == near else '~~~B'} {each - missionaries}M {each - cannibals}C"
