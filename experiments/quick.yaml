format: 1
name: Quick tour
about: >-
  Seven solvers at equal time on four standing scenes. Each has the settings that the studies
  equal-time and warm-start tuned for about this budget, and only its work is fitted here. pgs
  held no set in that time, so it has those of si. The column and the wall are draws that the tuning
  never saw; the column was picked because some of the solvers drop it.
scenes: [stack:10, pyramid:20, column:4, wall:2]
solvers:
  - {name: si, label: si, slop: 0.02, margin: 0.0016, keep: 0.0036}
  - {name: si-cold, label: si-cold, slop: 0, margin: 0.018, keep: 0.1, friction: split}
  - {name: pgs, label: pgs, slop: 0.02, margin: 0.0016, keep: 0.0036}
  - {name: nncg, label: nncg, margin: 0.00027, keep: 0.016}
  - {name: soft, label: soft, hertz: 1100, damping: 100, relaxed_substeps: 2, settle: 2.1}
  - {name: xpbd, label: xpbd, margin: 0.00065, keep: 0.0022}
  - {name: avbd, label: avbd, penalty: 2.8, beta: 10000000, max_growth: 0.78, alpha: 0.99, gamma: 0.9,
     slop: 0, max_push: 3, margin: 0.02, keep: 0}
budgets: [si:iterations=80]
seeds: [2, 3, 4, 5, 6, 7]
steps: 200
converge:
  problems: [pyramid:20]
  solvers: [si, si-cold, pgs, nncg]
  max_iterations: 3000
