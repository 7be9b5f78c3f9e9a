kind: game
name: Ludo
about: A six brings a man out and earns another roll. Landing on others sends them back, except on a starting square.
players: colours[::2] if seats == 2 else colours[:seats]  # two sit opposite

params:
  seats: 4
  men: 4
  colours: [red, green, yellow, blue]
  quarter: [[6, 1], [6, 2], [6, 3], [6, 4], [6, 5], [5, 6], [4, 6], [3, 6], [2, 6], [1, 6], [0, 6], [0, 7], [0, 8]]

expects:
  - require: len(colours) == 4
    message: the board has four colours, not {colours}
  - require: seats in (2, 3, 4) and men in (1, 2, 3, 4)
    message: "Ludo is for 2 to 4 seats with 1 to 4 men each, not {seats} with {men}"

state:  # a man's step is 0 in the yard, 1 to 51 on the track, then up his own column to 57, which is home
  step: {shape: [players, men], domain: 0..57, start: 0}
  die: {domain: 0..6, start: 0}

define:
  field(who, s): (13 * find(colours, who) + s - 1) % 52 if 1 <= s <= 51 else -1
  turned(cell, k): (cell, (cell[1], 14 - cell[0]), (14 - cell[0], 14 - cell[1]), (14 - cell[1], cell[0]))[k % 4]
  spot(who, s, man): |  # where the view draws him
    if 1 <= s <= 51:
      return turned(quarter[(s - 1) % 13], field(who, s) // 13)
    return turned((7, s - 51) if s else (2 + man // 2, 2 + man % 2), find(colours, who))

chance:
  roll:
    when: die == 0
    for: face in range(1, 7)
    do: die = face
    label: "roll {face}"

moves:
  advance:
    for: src in unique(step[mover]) for dst in [src + die if src else 1]
    when: dst <= 57 and (src > 0 or die == 6)
    do: |
      step[mover, find(step[mover], src)] = dst
      step[mover] = sorted(step[mover])  # the men are alike
      for who in players:
        if who != mover and dst <= 51 and field(mover, dst) % 13 != 0:
          step[who] = sorted(0 if field(who, s) == field(mover, dst) else s for s in step[who])
      again = die == 6
      die = 0
    next: mover if again else next_player(mover)
    label: "{src}-{dst}"
  pass:
    priority: -1
    do: |
      again = die == 6
      die = 0
    next: mover if again else next_player(mover)

end:
  - when: any(min(step[who]) == 57 for who in players)
    winner: players[find([min(step[who]) for who in players], 57)]

view:
  - board: (15, 15)
    for: >  # the empty squares first, so that the men cover them
      who, s, man in concat([(who, s, -1) for who in colours for s in range(1, 58) if s <= 13 or s > 51],
                            [(who, step[who, man], man) for who in players for man in range(men)])
    at: spot(who, s, man)
    label: "{'·' if man < 0 else count(step[who], s) if s and count(step[who], s) > 1 else '●'}"
    colour: (man >= 0 or s == 1 or s > 51) and who
    holes: >  # all but the arms of the cross, and the yards
      [(r, c) for r in range(15) for c in range(15)
      if (6 <= r <= 8) == (6 <= c <= 8) and (r == 7) == (c == 7) and not all(abs(n - 7) in (4, 5) for n in (r, c))]
  - text: "{who}: {step[who]}"
    for: who in players
  - text: "{mover} has rolled {face}"
    for: face in [die] if face
