format: 1
name: Mass ratio
about: A slab of up to a million times their mass on two boxes. Each solver is tuned once for all ratios.
scenes: [{name: mass-ratio, ratio: [10, 100, 1000, 10000, 1000000]}]
solvers:
  - si
  - nncg
  - ngs
  - soft
  - xpbd
  - avbd
  - {name: newton, optional: true}
  - {name: admm, optional: true}
  - {name: convex, optional: true}
  - {name: box2d3, optional: true}
budgets: [si:iterations=300]
tune: true
seeds: [2, 3, 4, 5, 6, 7]
steps: 300
