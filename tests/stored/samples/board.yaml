version: 1
kind: constraints
name: Queens
params: {n: 8}
variables:
  q: {shape: [n], domain: 1..n}
constraints:
  - permutation: q
  - diagonal: q
symmetries:
  q:
    mirror(i, v): (i, n + 1 - v)
    transpose(i, v): (v - 1, i + 1)
