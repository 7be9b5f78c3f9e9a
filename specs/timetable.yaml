kind: constraints
name: Course timetable
about: Give each lecture a period and a room, by the rules of the curriculum track of the 2007 timetabling competition.

params:
  days: 5
  per_day: 6
  courses:
    algebra: {teacher: Ann, lectures: 3, min_days: 3, students: 42}
    logic: {teacher: Ann, lectures: 2, min_days: 2, students: 25}
    physics: {teacher: Bo, lectures: 3, min_days: 2, students: 38}
    drawing: {teacher: Cy, lectures: 2, min_days: 2, students: 18}
  rooms: {hall: 40, studio: 24}  # their seats
  curricula:  # courses that share students
    science: [algebra, physics]
    design: [logic, drawing]
  unavailable: [[algebra, 0], [physics, 4], [drawing, 8]]  # a course and a period, counted from 0 through the week

expects:
  - require: days % 1 == 0 and days >= 1 and per_day % 1 == 0 and per_day >= 1
    message: days and per_day are whole numbers from 1, not {days} and {per_day}
  - for: c in courses
    require: courses[c].lectures in range(1, days * per_day + 1)
    message: a course has from 1 to {days * per_day} lectures, but {c} has {courses[c].lectures}
  - for: q in curricula for c in curricula[q]
    require: c in courses
    message: the curriculum {q} has {c}, which is not among the courses
  - for: c, p in unavailable
    require: c in courses and p in range(days * per_day)
    message: unavailable holds a course and a period from 0 to {days * per_day - 1}, unlike {c} and {p}

variables:
  x: {shape: [courses, days * per_day, rooms], domain: bool}

define:
  P: days * per_day
  at(c, p): sum(x[c, p])
  busy(q, p): sum(at(c, p) for c in curricula[q])
  near(p): "[k for k in (p - 1, p + 1) if k >= 0 and k // per_day == p // per_day]"

constraints:
  - {name: lectures, for: c in courses, require: "sum(x[c]) == courses[c].lectures"}
  - {name: room, for: r in rooms for p in range(P), require: "sum(x[:, p, r]) <= 1"}
  - {name: curriculum, for: q in curricula for p in range(P), require: "busy(q, p) <= 1"}
  - name: teacher
    for: t in unique(courses.teacher) for p in range(P)
    require: sum(at(c, p) for c in courses if courses[c].teacher == t) <= 1
  - {name: unavailable, for: "c, p in unavailable", require: "at(c, p) == 0"}
  - name: isolated lecture
    for: q in curricula for p in range(P)
    require: busy(q, p) <= sum(busy(q, k) for k in near(p))
    penalty: 2

# Students without a seat, days too few for a course, and each room of a course beyond its first.
minimize: >
  sum(max(0, courses[c].students - rooms[r]) * sum(x[c, :, r]) for c in courses for r in rooms)
  + sum(5 * max(0, courses[c].min_days - sum(any(x[c, d * per_day:(d + 1) * per_day]) for d in range(days))) for c in courses)
  + sum(sum(any(x[c, :, r]) for r in rooms) - 1 for c in courses)

view:
  table: "[{r: concat([c for c in courses if x[c, p, r]], [''])[0] for r in rooms} for p in range(P)]"
  rows: "[f'day {p // per_day + 1}, period {p % per_day + 1}' for p in range(P)]"
  colour: value
