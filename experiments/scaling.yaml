format: 1
name: Scaling
about: Grids of small pyramids, from a thousand to a million bodies, with each solver at its defaults.
scenes: [{name: pyramids, side: [4, 14, 43, 135]}]
solvers: [soft, si, {name: box2d3, optional: true}]
threads: [1, 2]
repeats: 3
steps: 15
replay: none
