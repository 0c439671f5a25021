format: 1
name: All solvers and peers, tuned, on jointed scenes
about: >-
  Each solver is tuned for the least gap in a joint, once for all five scenes: a chain with a ball of a
  thousand links' mass, a loaded bridge, a welded beam, a net and some ragdolls. jacobi, apgd and lemke
  take no joints.
scenes: [wrecking-ball:1000, bridge:40, cantilever:20, net:6, ragdolls:4]
solvers:
  - si
  - pgs
  - nncg
  - ngs
  - soft
  - xpbd
  - avbd
  - direct
  - {name: newton, optional: true}
  - {name: admm, optional: true}
  - {name: convex, optional: true}
  - {name: box2d3, optional: true}
  - {name: box2d2, optional: true}
  - {name: chipmunk, optional: true}
budgets: [soft:substeps=16, soft:substeps=64]
tune: {trials: 60}
rank_by: joint_gap_peak
seeds: [2, 3, 4, 5, 6, 7]
steps: 300
