format: 1
name: Warm against cold start
about: Sequential impulses that start from the last step's impulses, and from zero.
scenes: [stack:10, pyramid:20, pile:300]
solvers:
  - {name: si, iterations: &work [4, 10, 30, 100, 300]}
  - {name: si-cold, iterations: *work}
seeds: 6
repeats: 2
converge:
  problems: [stack:10, pyramid:20]
  at: 60
  solvers: [si, si-cold]
