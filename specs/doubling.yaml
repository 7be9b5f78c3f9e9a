kind: search
name: Add one or double
about: Reach a number in the fewest steps. No step can be undone by another, so `backward` gives the way back.

params:
  origin: 1
  target: 1000

expects:
  - require: origin % 1 == 0 and origin >= 0
    message: "origin is a whole number from 0, not {origin}"
  - require: target % 1 == 0 and target >= origin
    message: target is a whole number from the origin, {origin}, not {target}

state:
  number: {domain: 0..target, start: origin}

moves:
  add:
    when: number < target
    do: number += 1
  double:
    when: 2 * number <= target
    do: number *= 2

goal:
  number: target

backward:
  subtract:
    when: number > 0
    do: number -= 1
  halve:
    when: number % 2 == 0
    do: number //= 2

view:
  text: "{number}"
