format: 1
name: All solvers and peers at equal time
about: >-
  Every solver's work is fitted to a small and a large budget. lemke is absent, since it has no
  work to fit and refuses scenes of this size.
scenes: [pyramid:20, stack:20, arch, pile:500]
solvers:
  - si
  - pgs
  - jacobi
  - nncg
  - apgd
  - ngs
  - soft
  - soft-stiff
  - xpbd
  - avbd
  - {name: newton, optional: true}
  - {name: box2d3, optional: true}
  - {name: box2d2, optional: true}
  - {name: chipmunk, optional: true}
budgets: [si:iterations=15, si:iterations=300]
seeds: 6
replay: stack:20
converge:
  problems: [pyramid:20]
  at: 30
  solvers: [si, pgs, jacobi, nncg, apgd, {name: newton, optional: true}, {name: siconos, optional: true}]
  max_iterations: 3000
