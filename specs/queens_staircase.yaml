extends: queens8
name: N queens, from a formula
about: The hints are a solution for every n from 4 up, two staircases of knight's moves, so nothing is left to search.

define:
  evens: range(2, n + 1, 2)
  odds: range(1, n + 1, 2)

hints:
  # Plain staircases share a diagonal when n % 6 is 2 or 3, and then a few columns move.
  q: >
    concat(evens, (3, 1), odds[3:], (5,)) if n % 6 == 2 and n > 2
    else concat(evens[1:], (2,), odds[2:], (1, 3)) if n % 6 == 3 and n > 3
    else concat(evens, odds)
