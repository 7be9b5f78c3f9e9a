kind: constraints
name: Even partitions
about: Halve the numbers from 1 to n, so that both halves have the same sum and the same sum of squares.
params: {n: 28}
variables:
  chosen: {shape: n, domain: 0..1}
constraints:
  - for: power in (0, 1, 2)
    require: 2 * sum(chosen[i] * (i + 1) ** power for i in range(n)) == sum((i + 1) ** power for i in range(n))
