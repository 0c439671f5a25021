format: 1
name: Format 1
about: A sample with a fit, series, replays and solves.
scenes: [scene.yaml, {name: stack, boxes: [2]}]
solvers:
  - si
  - {name: pgs, iterations: [20], label: fixed, fit: none, optional: false}
narrowphases: [sat]
threads: [1]
dt: 0.01
precision: f64
seeds: 1
repeats: 1
steps: 5
budgets: [si:iterations=12]
rank_by: drift_max
replay: scene.yaml
limits: {seconds: 60, memory_mb: 100000}
converge:
  problems: [problem.hdf5]
  solvers: [si-cold]
  at: [2]
  history: si
  tolerance: 1e-6
  max_iterations: 100
