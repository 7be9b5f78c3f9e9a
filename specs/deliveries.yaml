kind: constraints
name: Deliveries
about: Vans of one capacity leave the depot, place 0, and between them visit every customer by the shortest routes.

params:  # a CVRP file of TSPLIB's, given as --data, replaces them all
  capacity: 15
  vehicles: 3
  demand: [0, 4, 6, 3, 7, 5, 4, 6, 3]
  dist:
    - [0, 38, 40, 39, 40, 43, 34, 32, 35]
    - [38, 0, 18, 47, 63, 79, 70, 51, 31]
    - [40, 18, 0, 33, 53, 76, 73, 62, 47]
    - [39, 47, 33, 0, 23, 55, 65, 71, 66]
    - [40, 63, 53, 23, 0, 35, 54, 71, 74]
    - [43, 79, 76, 55, 35, 0, 29, 61, 76]
    - [34, 70, 73, 65, 54, 29, 0, 35, 56]
    - [32, 51, 62, 71, 71, 61, 35, 0, 25]
    - [35, 31, 47, 66, 74, 76, 56, 25, 0]
  position: [[40, 35], [12, 60], [25, 72], [58, 70], [75, 55], [80, 20], [55, 5], [20, 10], [5, 30]]  # for pictures only

expects:
  - require: len(demand) >= 2 and demand[0] == 0
    message: demand has 0 for the depot, and then an amount for each customer
  - require: capacity % 1 == 0 and capacity >= 1 and vehicles % 1 == 0 and vehicles >= 1
    message: capacity and vehicles are whole numbers from 1, not {capacity} and {vehicles}
  - for: i, amount in enumerate(demand)
    require: amount % 1 == 0 and 0 <= amount <= capacity
    message: a demand is a whole number from 0 to the capacity, {capacity}, but customer {i} has {amount}
  - require: len(dist) == len(demand) and all(len(row) == len(demand) for row in dist)
    message: dist needs a row and a column for each of the {len(demand)} places in demand

define:
  n: len(demand) - 1
  customers: range(1, n + 1)

variables:
  next: {shape: 1..n, domain: 0..n}  # the place visited after each customer
  load: {shape: 1..n, domain: 0..capacity}  # at least what the van has delivered on leaving there

constraints:
  - name: routes
    require: routes(next, 0)
  - name: vehicles
    require: count(next, 0) <= vehicles
  - name: own demand
    for: i in customers
    require: load[i] >= demand[i]
  - name: load
    for: i in customers for j in customers if i != j
    require: implies(next[i] == j, load[j] >= load[i] + demand[j])

minimize: sum(dist[i, next[i]] + dist[0, i] * (i not in next) for i in customers)

view:
  tour: next
  depot: 0
  at: position[node] if len(position) == n + 1 else ()
  bold: node == 0
