kind: constraints
name: Flexible job shop
about: Finish all jobs as early as possible, where each operation has a choice of machines.

params:
  # A job's operations stand together, in order. `time` has an entry for each machine, which is 0 if it cannot be used.
  ops:
    - {job: 0, time: [3, 5, 0]}
    - {job: 0, time: [0, 4, 2]}
    - {job: 0, time: [2, 0, 3]}
    - {job: 1, time: [2, 0, 4]}
    - {job: 1, time: [5, 3, 0]}
    - {job: 2, time: [4, 3, 6]}
    - {job: 2, time: [0, 0, 4]}

expects:
  - require: len(ops) >= 1
    message: ops is a list of operations, each with its job and its time on every machine
  - for: o, op in enumerate(ops)
    require: len(op.time) == len(ops[0].time) and all(t % 1 == 0 and t >= 0 for t in op.time) and max(op.time) > 0
    message: operation {o} needs {len(ops[0].time)} whole times from 0, at least one above 0, but has {op.time}
  - for: o in range(1, len(ops)) if ops[o].job != ops[o - 1].job
    require: all(op.job != ops[o].job for op in ops[:o])
    message: a job's operations stand together, but operation {o} is apart from the others of job {ops[o].job}

define:
  n: len(ops)
  M: len(ops[0].time)
  can(m): "[o for o in range(n) if ops[o].time[m] > 0]"
  end(o): start[o] + ops[o].time[machine[o]]

variables:
  start: {shape: n, domain: 0..sum(max(o.time) for o in ops)}
  machine: {shape: n, domain: 0..M - 1}

constraints:
  - name: eligible
    for: o in range(n)
    require: ops[o].time[machine[o]] > 0
  - name: order
    for: o in range(n - 1) if ops[o].job == ops[o + 1].job
    require: end(o) <= start[o + 1]
  - name: machine
    for: m in range(M)
    require: >
      no_overlap([start[o] for o in can(m) if machine[o] == m], [ops[o].time[m] for o in can(m) if machine[o] == m])

minimize: max(end(o) for o in range(n))

view:
  - gantt: (start[o], end(o))
    for: m in range(M) for o in range(n) if machine[o] == m
    lane: machine {m}
    label: J{ops[o].job}
  - table: "[{'job': ops[o].job, 'machine': machine[o], 'start': start[o], 'end': end(o)} for o in range(n)]"
    title: operations
