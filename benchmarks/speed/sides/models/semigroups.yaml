kind: constraints
name: Commutative semigroups
about: The multiplication tables on n elements that are commutative and associative.
params: {n: 5}
variables:
  times: {shape: [n, n], domain: 0..n - 1}
constraints:
  - for: a in range(n) for b in range(a)
    require: times[a, b] == times[b, a]
  - for: a in range(n) for b in range(n) for c in range(n)
    require: times[times[a, b], c] == times[a, times[b, c]]
