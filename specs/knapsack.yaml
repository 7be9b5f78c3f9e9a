kind: constraints
name: Knapsack
about: Pack the most valuable items that the sack can carry.

params:
  capacity: 15
  items:  # or a spreadsheet with these columns: --data items=FILE.csv
    - {name: tent, weight: 7, value: 13}
    - {name: stove, weight: 4, value: 8}
    - {name: camera, weight: 2, value: 5}
    - {name: books, weight: 5, value: 6}
    - {name: food, weight: 6, value: 12}
    - {name: lamp, weight: 1, value: 1}

variables:
  take: {shape: items.name, domain: bool}

constraints:
  - name: capacity
    require: sum(items.weight * take) <= capacity

maximize: sum(items.value * take)

view:
  title: Packed {sum(items.weight * take)} of {capacity}
  bars: item.weight
  for: item in items if take[item.name]
  lane: "{item.name}"
