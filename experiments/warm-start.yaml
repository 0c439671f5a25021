format: 1
name: Warm against cold start
about: Sequential impulses that start from the last step's impulses, and from zero. Both are tuned.
scenes: [pyramid:20, stack:10]
solvers: [si, si-cold]
budgets: [si:iterations=15, si:iterations=30, si:iterations=60, si:iterations=120, si:iterations=240]
tune: {trials: 60}
seeds: [2, 3, 4, 5, 6, 7]
steps: 300
converge:
  problems: [stack:10, pyramid:20]
  at: 60
