format: 1
name: si against pgs
about: Gauss-Seidel on the bodies' velocities, and on the assembled matrix.
scenes: [stack:10, pyramid:20, pile:300]
solvers:
  - {name: si, iterations: &work [4, 10, 30, 100]}
  - {name: pgs, iterations: *work}
seeds: [2, 3, 4, 5, 6, 7]
repeats: 2
converge:
  problems: [stack:10, pyramid:20]
  at: 60
  solvers: [si, pgs, pgs:omega=1.3]
