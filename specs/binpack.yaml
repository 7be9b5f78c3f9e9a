kind: constraints
name: Bin packing
about: Put items into as few bins of one capacity as possible.

params:
  capacity: 20
  size: [9, 8, 7, 7, 6, 6, 5, 4, 4, 4]
  bins: 1000  # the most that may be used

expects:
  - require: len(size) >= 1
    message: size is a list with a number for each item
  - require: bins % 1 == 0 and bins >= 1
    message: bins is a whole number from 1, not {bins}
  - for: i, s in enumerate(size)
    require: 0 <= s <= capacity
    message: a size lies between 0 and the capacity, {capacity}, but item {i} has {s}

define:
  most: min(bins, len(size))
  inside(b): "[i for i in range(len(size)) if bin[i] == b]"

variables:
  bin: {shape: len(size), domain: 0..most - 1}

constraints:
  - name: capacity
    for: b in range(most)
    require: sum(s for i, s in enumerate(size) if bin[i] == b) <= capacity

minimize: max(bin) + 1

view:
  gantt: (sum(size[k] for k in inside(b) if k < i), sum(size[k] for k in inside(b) if k <= i))
  for: b in range(max(bin) + 1) for i in inside(b)
  lane: bin {b}
  label: "{size[i]}"
