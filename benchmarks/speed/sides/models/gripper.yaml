kind: search
name: Gripper
about: A robot with two hands carries every ball from one room to the other.
params: {balls: 4}
state:
  robot: {domain: [here, there], start: here}
  at: {shape: balls, domain: [here, there, left, right], start: here}
moves:
  walk:
    do: robot = there if robot == here else here
  pick:
    for: ball in range(balls) if at[ball] == robot for hand in (left, right) if hand not in at
    do: at[ball] = hand
  drop:
    for: ball in range(balls) if at[ball] in (left, right)
    do: at[ball] = robot
goal: all(place == there for place in at)
