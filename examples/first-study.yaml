format: 1
name: Four solvers at equal time
scenes: [pyramid:12]
solvers: [si, pgs, nncg, xpbd]
budgets: [si:iterations=20, si:iterations=60, si:iterations=180]
seeds: [2, 3, 4, 5, 6, 7]
steps: 150
