Scenes: [{name: scene.yaml, shift: [0, 1]}, 'cradle:balls=3,gap=0']
solvers: [&base {name: si, warm_start: [true, false]}, {<<: *base, name: nncg, fit: none}]
seeds: 3
steps: "10"
replay: none
converge: {at: 2}
