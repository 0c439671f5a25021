format: 1
name: All solvers and peers, tuned, on moving heaps
about: Each solver is tuned for the least overlap, once for a falling pile and a turning drum.
scenes: [pile:200, tumbler:12]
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
budgets: [si:iterations=30, si:iterations=120]
tune: {trials: 60}
seeds: [2, 3, 4, 5, 6, 7]
steps: 300
