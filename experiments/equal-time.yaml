format: 1
name: All solvers and peers, tuned, on standing scenes
about: >-
  Each solver is tuned for each budget, once for all seven scenes. The random scenes are the first
  draw of each family. lemke is absent, since it refuses scenes of this size.
scenes: [pyramid:20, stack:10, arch, column:1, wall:1, lintel:1, mixed:1]
solvers:
  - si
  - pgs
  - jacobi
  - nncg
  - apgd
  - ngs
  - soft
  - xpbd
  - avbd
  - {name: newton, optional: true}
  - {name: admm, optional: true}
  - {name: convex, optional: true}
  - {name: box2d3, optional: true}
  - {name: box2d2, optional: true}
  - {name: chipmunk, optional: true}
budgets:
  - si:iterations=20
  - si:iterations=40
  - si:iterations=80
  - si:iterations=160
  - si:iterations=320
tune: {trials: 60}
seeds: [2, 3, 4, 5, 6, 7]
steps: 300
converge:
  problems: [pyramid:20]
  at: 30
  solvers: [si, pgs, jacobi, nncg, apgd, {name: newton, optional: true}, {name: admm, optional: true},
            {name: convex, optional: true}, {name: siconos, optional: true}]
  max_iterations: 3000
