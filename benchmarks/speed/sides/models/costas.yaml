kind: constraints
name: Costas arrays
about: One mark in each row and column, and no two pairs of marks the same step apart.
params: {n: 10}
variables:
  column: {shape: n, domain: 1..n}
constraints:
  - all_different: column
  - for: gap in range(1, n - 1)
    all_different: column[i + gap] - column[i] for i in range(n - gap)
