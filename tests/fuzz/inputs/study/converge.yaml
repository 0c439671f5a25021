converge:
  problems: [pyramid:2, problem.h5]
  solvers: [si, pgs:omega=1.3]
  at: [1, 30]
  history: si
  tolerance: 1e-8
  max_iterations: 10
