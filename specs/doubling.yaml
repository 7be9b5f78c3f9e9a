kind: search
name: Add one or double
about: Reach a number in the fewest steps. No step can be undone by another, so `backward` gives the way back.

params:
  origin: 1
  target: 1000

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
