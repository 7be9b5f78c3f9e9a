extends: flexible_shop
params: {setup: [[0]]}
constraints:
  - name: setup
    for: m in range(M) for a in can(m) for b in can(m) if a < b and ops[a].job != ops[b].job
    require: >
      implies(machine[a] == m and machine[b] == m,
        start[a] + ops[a].time[m] + setup[ops[a].job, ops[b].job] <= start[b]
        or start[b] + ops[b].time[m] + setup[ops[b].job, ops[a].job] <= start[a])
