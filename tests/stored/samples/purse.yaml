version: 1
kind: constraints
name: Change
params:
  worth: {penny: 1, nickel: 5, dime: 10, quarter: 25}
  total: 100
variables:
  coins:
    shape: [[penny, nickel, dime, quarter]]
    domain: 0..total
constraints:
  - name: exact change
    require: sum(worth[coin] * coins[coin] for coin in worth) == total
minimize: sum(coins)
