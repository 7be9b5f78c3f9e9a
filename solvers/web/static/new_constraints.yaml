kind: constraints
name: Packing for a hike

params:
  capacity: 10
  weight: [5, 4, 3, 2, 1]
  worth: [9, 7, 6, 3, 1]

variables:
  take: {shape: len(weight), domain: bool}

constraints:
  - name: not too heavy
    require: sum(weight[i] * take[i] for i in range(len(weight))) <= capacity

maximize: sum(worth[i] * take[i] for i in range(len(weight)))

view:
  bars: weight[i]
  for: i in range(len(weight)) if take[i]
  lane: item {i + 1}
