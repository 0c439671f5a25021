format: 1
name: seed
about: every key
scenes: [stack:2, scene.yaml, {name: incline, angle: [10, 20], friction: 0.3}]
solvers:
  - si:slop=0.01,order=shuffled
  - {name: pgs, iterations: [1, 3], label: mine}
  - {name: soft, fit: substeps, vary: [hertz=10:100]}
  - {name: box2d3, optional: true}
narrowphases: [sat, gjk-epa]
threads: [1, 2]
dt: [0.01, 0.02]
precision: f64
seeds: [1, 5]
repeats: 2
duration: 0.1
budgets: [0.5 ms, si:iterations=10]
tune: {trials: 5, seed: 2}
rank_by: jitter_linear
replay: stack:2
limits: {seconds: 5, memory_mb: 100}
