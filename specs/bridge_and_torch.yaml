kind: search
name: Bridge and torch
about: One or two people cross at a time, with the only torch and at the pace of the slower. Get everyone over soonest.

params:
  minutes: {Ann: 1, Bo: 2, Cy: 5, Di: 10}

expects:
  - require: all(minutes[who] >= 0 for who in minutes)
    message: "minutes maps each name to a time from 0, as in {{Ann: 1, Bo: 2}}, unlike {minutes}"

state:
  side: {shape: minutes, domain: [near, far], start: near}
  torch: {domain: [near, far], start: near}

define:
  other_side: far if torch == near else near

moves:
  cross:
    for: i, a in enumerate(minutes) for j, b in enumerate(minutes) if i <= j
    when: side[a] == side[b] == torch
    cost: max(minutes[a], minutes[b])
    do: side[a] = side[b] = torch = other_side
    label: "{a if a == b else f'{a} and {b}'}"

goal: {side: far, torch: far}
reversible: true

heuristics:
  slowest_left: max((minutes[who] for who in minutes if side[who] == near), default=0)

view:
  for: bank in (near, far)
  text: "{bank}{' (torch)' if torch == bank else ''}: {[who for who in minutes if side[who] == bank]}"
