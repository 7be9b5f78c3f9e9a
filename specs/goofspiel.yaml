kind: game
name: Goofspiel
about: A prize is turned up, and both bid a card at once. The higher card takes it. The most points win.
players: [left, right]

params:
  cards: 4         # 13 in the full game
  shuffled: true   # or else the prizes come from the highest down
  open_bids: true  # or else a player learns only who took each prize

expects:
  - require: cards in range(2, 14)
    message: "cards is a whole number from 2 to 13, not {cards}"

state:
  hand: {shape: [players, 1..cards], domain: bool, start: true, visible: "open_bids or index[0] == viewer"}
  bid: {shape: players, domain: 0..cards, start: 0, visible: index == viewer}
  prize: {domain: 0..cards, start: 0 if shuffled else cards}
  pile: {shape: 1..cards, domain: bool, start: true}  # the prizes that have not been played for
  points: {shape: players, domain: 0..cards * (cards + 1) // 2, start: 0}

define:
  held(flags): "[c for c in range(1, cards + 1) if flags[c]]"
  settle(): |
    for who in players:
      hand[who, bid[who]] = false
      points[who] += prize * (bid[who] > min(bid))
    pile[prize] = false
    bid = 0
    prize = 0 if shuffled else prize - 1

chance:
  turn:
    when: prize == 0
    for: c in held(pile)
    do: prize = c
    label: "prize {c}"

moves:
  bid:
    for: c in held(hand[mover])
    do: |
      bid[mover] = c
      if 0 not in bid:
        settle()
        if sum(pile) == 1:  # nobody has a choice in the last round
          prize = find(pile, true)
          bid = [find(hand[who], true) for who in players]
          settle()
    label: "{c}"

end:
  - when: not any(pile)
    winner: left if points[left] > points[right] else right if points[right] > points[left] else draw
    reason: "left has {points[left]} points and right {points[right]}"

view:
  - grid: >
      [concat([bid[who] if who in players else prize, 0],
      [c * (hand[who, c] if who in players else pile[c] and c != prize) for c in range(1, cards + 1)])
      for who in (left, 'prizes', right)]
    glyphs: {0: ""}
    colour: row == 1 and 'yellow'
    cards: true
    rows: (left, 'prizes', right)
    columns: [in play]
    holes: [[0, 1], [1, 1], [2, 1]]
  - text: "{who} has {points[who]} points"
    for: who in players
