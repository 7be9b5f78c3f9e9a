kind: search
name: Sokoban
about: Push every box ($) onto a target (.) in the fewest steps. A star is a box on a target, and + the keeper on one.

params:
  level: |
    #######
    #     #
    # $#$ #
    # . . #
    #@    #
    #######
  steps: {up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1]}

expects:
  - for: cell in cells(plan)
    require: "plan[cell] in ('#', ' ', '-', '_', '.', '$', '*', '@', '+')"
    message: "the level has '{plan[cell]}' in row {cell[0] + 1}; its signs are # . $ * @ +, and a space, - or _ for floor"
  - require: len(marked('@+')) == 1
    message: the level needs one keeper, @ or +, but has {len(marked('@+'))}
  - require: len(targets) >= 1
    message: the level has no target

define:
  plan: grid(level)
  marked(signs): "[cell for cell in cells(plan) if plan[cell] in signs]"
  floor: marked(' -_.$*@+')
  targets: marked('.*+')
  is_free(cell): cell in floor and cell not in boxes

state:
  keeper: {domain: floor, start: "marked('@+')[0]"}
  boxes: {shape: "len(marked('$*'))", domain: floor, start: "marked('$*')"}

moves:
  walk:
    for: way in steps if is_free(keeper + steps[way])
    do: keeper += steps[way]
    label: "{way}"
  push:
    for: way in steps if keeper + steps[way] in boxes and is_free(keeper + 2 * steps[way])
    do: |
      keeper += steps[way]
      boxes[find(boxes, keeper)] = keeper + steps[way]
    label: "push {way}"

goal: all(box in targets for box in boxes)

heuristics:
  nearest_targets: sum(min(sum(abs(box - target)) for target in targets) for box in boxes)

view:
  board: (len(plan), max(len(row) for row in plan))
  for: cell in cells(plan)
  at: cell
  label: "{'@' if cell == keeper else '$' if cell in boxes else '.' if cell in targets else '' if cell in floor else '#'}"
  colour: "'green' if cell in targets else 'grey' if cell not in floor else ''"
