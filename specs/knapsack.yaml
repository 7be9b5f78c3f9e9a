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

expects:
  - for: name, weight, value in zip(items.name, items.weight, items.value)
    require: abs(weight) >= 0 and abs(value) >= 0
    message: the weight and value of {name} must be numbers, not {weight} and {value}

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
