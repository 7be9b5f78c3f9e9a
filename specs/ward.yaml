kind: constraints
name: Ward roster
about: Early, late and night shifts under contracts, rest and leave, with cover and requests met as well as they can be.

params:  # days count from 0, which is a Monday
  days: 28
  staff:
    Ann: {min_shifts: 12, max_shifts: 20, max_nights: 6, senior: true}
    Bo: {min_shifts: 12, max_shifts: 20, max_nights: 8, senior: true}
    Cy: {min_shifts: 12, max_shifts: 20, max_nights: 8, senior: true}
    Dev: {min_shifts: 12, max_shifts: 20, max_nights: 8, senior: true}
    Eva: {min_shifts: 8, max_shifts: 16, max_nights: 0, senior: true}
    Finn: {min_shifts: 8, max_shifts: 20, max_nights: 8, senior: true}
    Gus: {min_shifts: 4, max_shifts: 12, max_nights: 4, senior: false}
  leave:
    - {who: Ann, day: 5}
    - {who: Ann, day: 6}
  requests:
    - {who: Bo, day: 0, wants: off, weight: 3}
    - {who: Eva, day: 2, wants: N, weight: 2}
    - {who: Cy, day: 2, wants: L, weight: 1}
  cover: [
    {day: 0, shift: E, need: 2}, {day: 0, shift: L, need: 1}, {day: 0, shift: N, need: 1},
    {day: 1, shift: E, need: 2}, {day: 1, shift: L, need: 1}, {day: 1, shift: N, need: 1},
    {day: 2, shift: E, need: 2}, {day: 2, shift: L, need: 1}, {day: 2, shift: N, need: 1},
    {day: 3, shift: E, need: 2}, {day: 3, shift: L, need: 1}, {day: 3, shift: N, need: 1},
    {day: 4, shift: E, need: 2}, {day: 4, shift: L, need: 1}, {day: 4, shift: N, need: 1},
    {day: 5, shift: E, need: 1}, {day: 5, shift: L, need: 1}, {day: 5, shift: N, need: 1},
    {day: 6, shift: E, need: 1}, {day: 6, shift: L, need: 1}, {day: 6, shift: N, need: 1},
    {day: 7, shift: E, need: 2}, {day: 7, shift: L, need: 1}, {day: 7, shift: N, need: 1},
    {day: 8, shift: E, need: 2}, {day: 8, shift: L, need: 1}, {day: 8, shift: N, need: 1},
    {day: 9, shift: E, need: 2}, {day: 9, shift: L, need: 1}, {day: 9, shift: N, need: 1},
    {day: 10, shift: E, need: 2}, {day: 10, shift: L, need: 1}, {day: 10, shift: N, need: 1},
    {day: 11, shift: E, need: 2}, {day: 11, shift: L, need: 1}, {day: 11, shift: N, need: 1},
    {day: 12, shift: E, need: 1}, {day: 12, shift: L, need: 1}, {day: 12, shift: N, need: 1},
    {day: 13, shift: E, need: 1}, {day: 13, shift: L, need: 1}, {day: 13, shift: N, need: 1},
    {day: 14, shift: E, need: 2}, {day: 14, shift: L, need: 1}, {day: 14, shift: N, need: 1},
    {day: 15, shift: E, need: 2}, {day: 15, shift: L, need: 1}, {day: 15, shift: N, need: 1},
    {day: 16, shift: E, need: 2}, {day: 16, shift: L, need: 1}, {day: 16, shift: N, need: 1},
    {day: 17, shift: E, need: 2}, {day: 17, shift: L, need: 1}, {day: 17, shift: N, need: 1},
    {day: 18, shift: E, need: 2}, {day: 18, shift: L, need: 1}, {day: 18, shift: N, need: 1},
    {day: 19, shift: E, need: 1}, {day: 19, shift: L, need: 1}, {day: 19, shift: N, need: 1},
    {day: 20, shift: E, need: 1}, {day: 20, shift: L, need: 1}, {day: 20, shift: N, need: 1},
    {day: 21, shift: E, need: 2}, {day: 21, shift: L, need: 1}, {day: 21, shift: N, need: 1},
    {day: 22, shift: E, need: 2}, {day: 22, shift: L, need: 1}, {day: 22, shift: N, need: 1},
    {day: 23, shift: E, need: 2}, {day: 23, shift: L, need: 1}, {day: 23, shift: N, need: 1},
    {day: 24, shift: E, need: 2}, {day: 24, shift: L, need: 1}, {day: 24, shift: N, need: 1},
    {day: 25, shift: E, need: 2}, {day: 25, shift: L, need: 1}, {day: 25, shift: N, need: 1},
    {day: 26, shift: E, need: 1}, {day: 26, shift: L, need: 1}, {day: 26, shift: N, need: 1},
    {day: 27, shift: E, need: 1}, {day: 27, shift: L, need: 1}, {day: 27, shift: N, need: 1}]

expects:
  - require: days % 1 == 0 and days >= 1
    message: "days is a whole number from 1, not {days}"
  - for: n in staff
    require: 0 <= staff[n].min_shifts <= staff[n].max_shifts and staff[n].max_nights >= 0
    message: "{n} needs 0 <= min_shifts <= max_shifts and 0 <= max_nights, but has {staff[n]}"
  - for: row in concat(leave, requests)
    require: row.who in staff
    message: "{row.who} is not among the staff, in {row}"
  - for: row in concat(leave, requests, cover)
    require: row.day in range(days)
    message: days is {days}, so a day counts from 0 to {days - 1}, unlike in {row}
  - for: c in cover
    require: c.need % 1 == 0 and c.need >= 0
    message: a need is a whole number of nurses, unlike in {c}
  - for: r in requests
    require: r.weight >= 0
    message: a weight is a number from 0, unlike in {r}

variables:
  x: {shape: [staff, days], domain: [E, L, N, off]}

define:
  works(n, d): x[n, d] != off
  on(d, s): count(x[:, d], s)
  dates: "[f'{\"MTWTFSS\"[d % 7]}{d + 1}' for d in range(days)]"

constraints:
  - {name: leave, for: l in leave, require: "x[l.who, l.day] == off"}
  - name: rest between shifts
    for: n in staff for d in range(days - 1)
    require: (x[n, d], x[n, d + 1]) not in ((L, E), (N, E), (N, L))
  - name: contract
    for: n in staff
    require: staff[n].min_shifts <= sum(works(n, d) for d in range(days)) <= staff[n].max_shifts
  - name: nights
    for: n in staff
    require: count(x[n], N) <= staff[n].max_nights
  - name: at most five in a row
    for: n in staff for d in range(days - 5)
    require: off in x[n, d:d + 6]
  - name: no lone day on or off
    for: n in staff for d in range(1, days - 1)
    require: works(n, d) == works(n, d - 1) or works(n, d) == works(n, d + 1)
  - name: weekends
    for: n in staff
    require: sum(works(n, d) or works(n, min(d + 1, days - 1)) for d in range(5, days, 7)) <= 3
  - name: senior on duty
    for: c in cover if c.need > 0
    require: any(x[n, c.day] == c.shift for n in staff if staff[n].senior)
    penalty: 20
  - name: request
    for: r in requests
    require: x[r.who, r.day] == r.wants
    penalty: r.weight

# A nurse too few on a shift costs 100, and one too many costs 1.
minimize: sum(100 * max(0, c.need - on(c.day, c.shift)) + max(0, on(c.day, c.shift) - c.need) for c in cover)

view:
  - table: x
    glyphs: {off: "."}
    columns: dates
    colour: "{E: 'yellow', L: 'orange', N: 'blue', off: ''}[value]"
  - table: "{s: [on(d, s) for d in range(days)] for s in (E, L, N)}"
    title: on duty
    columns: dates
    colour: "'red' if any(c.need > value for c in cover if c.day == column and c.shift == row) else ''"
