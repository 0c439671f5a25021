joints: [{type: revolute, a: pill, b: 2, anchor: [0.5, 0.2]}]
bodies:
  - type: static
    shapes:
      - {chain: [[3, 1], [2, 0], [0, 0], [-2, -1]], loop: true, category: 0x2}
      - {segment: [[-1, 0], [-1, 2]], mask: 18446744073709551615}
  - {name: pill, position: [0, 0.2], shapes: [{capsule: [[-1, 0], [0.5, 0]], radius: 0.25}]}
  - {position: [1, 0.3], shapes: [{box: [0.5, 0.5], radius: 0.1, group: -1}]}
  - {position: [0, 0.5], shapes: [{polygon: [[0, 0], [1, 0], [0, 1]], radius: 0.1, mask: -1}]}
