format: 1
name: The ingredients of si
about: Each variant changes one thing of si, and gets the same time.
scenes: [stack:10, pyramid:20, pile:300, overlap, bounce]
solvers:
  - si
  - {name: si, warm_start: false, label: no warm start}
  - {name: si, gravity_correction: false, label: no gravity correction}
  - {name: si, slop: 0, label: no slop}
  - {name: si, max_push: 0, label: no push-out}
  - {name: si, friction: split, label: split friction}
  - {name: si, margin: 0.02, label: 2 cm margin}
  - {name: si, keep: 0.01, label: kept manifolds}
budgets: [si]
seeds: [2, 3, 4, 5, 6, 7, 8, 9]
