format: 1
name: Mass ratio
about: A slab of up to a million times their mass on two boxes, at equal time.
scenes: [{name: mass-ratio, ratio: [10, 100, 1000, 10000, 1000000]}]
solvers:
  - si
  - nncg
  - ngs
  - soft
  - soft-stiff
  - xpbd
  - avbd
  - {name: newton, optional: true}
  - {name: box2d3, optional: true}
budgets: [si:iterations=100]
seeds: 6
replay: mass-ratio:ratio=1000
