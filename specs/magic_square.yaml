kind: constraints
name: Magic square
about: Arrange the numbers from 1 to n * n so that the rows, the columns and both diagonals have the same sum.

params:
  n: 4

expects:
  - require: n % 1 == 0 and n >= 0
    message: "n is a whole number from 0, not {n}"

variables:
  cell: {shape: [n, n], domain: 1..n * n}

define:
  magic: n * (n * n + 1) // 2

constraints:
  - all_different: cell
  - name: row
    for: r in range(n)
    require: sum(cell[r, :]) == magic
  - name: column
    for: c in range(n)
    require: sum(cell[:, c]) == magic
  - name: falling diagonal
    require: sum(cell[i, i] for i in range(n)) == magic
  - name: rising diagonal
    require: sum(cell[n - 1 - i, i] for i in range(n)) == magic

symmetries:
  cell:
    mirror(at, v): ((at[0], n - 1 - at[1]), v)
    transpose(at, v): ((at[1], at[0]), v)

view:
  grid: cell
