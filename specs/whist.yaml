kind: game
name: Whist
about: Partners sit opposite. Follow suit if you can; the highest trump, or else the highest of the suit led, takes the trick.
players: [north, east, south, west]

params:
  ranks: 13  # in each suit, from the ace down, and so the cards in each hand
  suits: SHDC
  trumps: H

expects:
  - require: ranks in range(1, 14)
    message: "ranks is a whole number from 1 to 13, not {ranks}"
  - require: len(suits) == len(unique(suits)) == 4 and trumps in unique(suits)
    message: "suits is four different letters and trumps is one of them, not {suits} and {trumps}"

state:
  place:  # of each card
    shape: 4 * ranks
    domain: [deck, north, east, south, west, played]
    start: deck
    visible: place[index] in (deck, viewer, played)
  table: {shape: players, domain: -1..4 * ranks - 1, start: -1}
  leader: {domain: players, start: north}
  tricks: {shape: players, domain: 0..ranks, start: 0}

define:
  suit(c): suits[c // ranks]
  name(c): "f\"{'AKQJT98765432'[c % ranks]}{suit(c)}\""
  sign(letter): "'♠♥♦♣'[find('SHDC', letter)] if letter in 'SHDC' else letter"
  face(c): "f\"{'AKQJT98765432'[c % ranks]}{sign(suit(c))}\""
  hand(who): "[c for c in range(4 * ranks) if place[c] == who]"
  follows(c): suit(c) == suit(table[leader])
  power(c): 100 * (suit(c) == trumps) + 50 * follows(c) - c % ranks
  taker: find([power(c) for c in table], max(power(c) for c in table))
  lead: tricks[north] + tricks[south] - tricks[east] - tricks[west]

chance:
  deal:  # the top card goes to a player, in proportion to the room in their hand
    when: deck in place
    for: who in players
    weight: ranks - count(place, who)
    do: place[find(place, deck)] = who

moves:
  play:
    for: c in hand(mover)
    when: mover == leader or follows(c) or not any(follows(other) for other in hand(mover))
    do: |
      if mover == leader:
        table = -1
      table[mover] = c
      place[c] = played
      if -1 not in table:
        leader = players[taker]
        tricks[leader] += 1
    next: leader if -1 not in table else next_player(mover)
    label: "{name(c)}"

end:
  - when: sum(tricks) == ranks
    values: [lead, -lead, lead, -lead]

view:  # how many cards each has left is no secret, so those of the others are drawn face down
  title: "Trumps are {sign(trumps)}. Tricks: {tricks[north] + tricks[south]} to north and south, {tricks[east] + tricks[west]} to east and west"
  board: (4, ranks + 2)
  for: >
    seat, who in enumerate(players) for held in [hand(who)]
    for k in range(-2, ranks - sum(tricks) - (table[who] >= 0 and -1 in table))
  at: (seat, k + 2)
  label: "{(face(table[who]) if table[who] >= 0 else '') if k < 0 else face(held[k]) if k < len(held) else ''}"
  cards: true
  rows: players
  columns: [played]
  holes: "[(seat, 1) for seat in range(4)]"
