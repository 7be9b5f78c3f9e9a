kind: game
players: [north, south]
first: south
params:
  deck: [[ace, 11], [king, 4], [queen, 3], [seven, 0], [joker, wild]]
state:
  hand: {shape: [players, 5], domain: 0..3, start: 2}
  led: {domain: "concat(['none'], [card[0] for card in deck])", start: none}
  points: {shape: players, domain: -100..100, start: 0}
  purse: {domain: 0..10 ** 15, start: 1}
define:
  at(name): find([card[0] for card in deck], name)
  finished: stuck or max(points) > 40
moves:
  play:
    for: i in range(5) if hand[mover, i] for stake in range(1, min(purse, 3) + 1)
    do: |
      hand[mover, i] -= 1
      purse *= stake + 1
      winner = opponent
      if led == 'none':
        led = deck[i][0]
      else:
        winner = mover if i < at(led) or deck[i][1] == 'wild' else opponent
        for j in (i, at(led)):
          if deck[j][1] != 'wild':
            points[winner] += deck[j][1]
        led = 'none'
    priority: deck[i][0] == led
    next: winner
end:
  - when: finished
    winner: draw if points[north] == points[south] else find(points, max(points))
