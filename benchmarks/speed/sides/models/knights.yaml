kind: constraints
name: Closed knight's tours
params: {n: 6}
variables:
  next: {shape: n * n, domain: 0..n * n - 1}
define:
  leaps(a): "[b for b in range(n * n) if abs(a // n - b // n) * abs(a % n - b % n) == 2]"
constraints:
  - for: square in range(n * n)
    require: next[square] in leaps(square)
  - require: circuit(next)
