format: 1
name: Quick tour
about: Seven solvers, each given the time of one step of si at its defaults, on four small scenes.
scenes: [stack:10, pyramid:20, mass-ratio:1000, pile:300]
solvers: [si, si-cold, pgs, nncg, soft, soft-stiff, xpbd]
budgets: [si]
seeds: 6
steps: 300
converge:
  problems: [pyramid:20]
  solvers: [si, si-cold, pgs, nncg]
  max_iterations: 3000
