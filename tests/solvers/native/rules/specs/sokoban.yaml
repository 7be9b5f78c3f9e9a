kind: search
params:
  level: |
    #######
    #.@ # #
    #$  $ #
    #  .  ##
    ########
  ways: {u: [-1, 0], d: [1, 0], l: [0, -1], r: [0, 1]}
define:
  map: grid(level)
  floor: "[c for c in cells(map) if map[c] != '#']"
  marks: "[c for c in cells(map) if map[c] == '.']"
state:
  man: {domain: floor, start: "find(map, '@')"}
  boxes: {shape: 2, domain: floor, start: "[c for c in cells(map) if map[c] == '$']"}
moves:
  step:
    for: way in ways
    cost: 2 if man + ways[way] in boxes else 1
    do: |
      man += ways[way]
      if man in boxes:
        boxes[find(boxes, man)] += ways[way]
    ensure: map[man] != '#' and all(box in floor for box in boxes) and all_different(boxes)
goal: all(box in marks for box in boxes)
heuristics:
  nearest: sum(min(sum(abs(box - mark)) for mark in marks) for box in boxes)
