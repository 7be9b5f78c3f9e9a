kind: constraints
name: Zebra puzzle
about: Five houses stand in a row. From fourteen clues, who drinks water, and who owns the zebra?

variables:  # each is indexed by the house
  colour: {shape: 1..5, domain: [red, green, ivory, yellow, blue]}
  nation: {shape: 1..5, domain: [English, Spanish, Ukrainian, Norwegian, Japanese]}
  pet: {shape: 1..5, domain: [dog, snails, fox, horse, zebra]}
  drink: {shape: 1..5, domain: [coffee, tea, milk, juice, water]}
  smoke: {shape: 1..5, domain: [OldGold, Kools, Chesterfield, LuckyStrike, Parliament]}

define:
  next_to(a, b): abs(a - b) == 1

constraints:  # find(pet, dog) is the house that has the dog
  - permutation: colour
  - permutation: nation
  - permutation: pet
  - permutation: drink
  - permutation: smoke
  - find(nation, English) == find(colour, red)
  - find(nation, Spanish) == find(pet, dog)
  - find(drink, coffee) == find(colour, green)
  - find(nation, Ukrainian) == find(drink, tea)
  - find(colour, green) == find(colour, ivory) + 1
  - find(smoke, OldGold) == find(pet, snails)
  - find(smoke, Kools) == find(colour, yellow)
  - drink[3] == milk
  - nation[1] == Norwegian
  - next_to(find(smoke, Chesterfield), find(pet, fox))
  - next_to(find(smoke, Kools), find(pet, horse))
  - find(smoke, LuckyStrike) == find(drink, juice)
  - find(nation, Japanese) == find(smoke, Parliament)
  - next_to(find(nation, Norwegian), find(colour, blue))

view:
  table: (colour, nation, pet, drink, smoke)
  rows: [colour, nation, pet, drink, smoke]
  bold: value in (water, zebra)
