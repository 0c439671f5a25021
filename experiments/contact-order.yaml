format: 1
name: The order of contacts
about: Sweeps by colour, which fill vector lanes, against sweeps in sequence and in a random order.
scenes: [stack:10, pyramid:15, pile:200]
solvers:
  - {name: si, order: colored, label: colored, iterations: &work [10, 30, 100]}
  - {name: si, order: sequential, label: sequential, iterations: *work}
  - {name: si, order: shuffled, label: shuffled, iterations: *work}
seeds: [2, 3, 4, 5, 6, 7]
converge:
  problems: [stack:10, pyramid:15]
  at: 60
  solvers:
    - {name: si, order: colored, label: colored}
    - {name: si, order: sequential, label: sequential}
    - {name: si, order: shuffled, label: shuffled}
