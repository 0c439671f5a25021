format: 1
name: SAT against GJK-EPA
about: The two narrowphases under a rigid and a soft solver, with every manifold found anew in each step.
scenes: [pyramid:20, pile:1000, tumbler:25, arch]
solvers: [si, soft:keep=0]
narrowphases: [sat, gjk-epa]
seeds: [2, 3, 4, 5, 6, 7]
steps: 400
replay: arch
