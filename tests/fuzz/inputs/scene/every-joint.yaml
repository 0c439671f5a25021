bodies:
  - {name: post, type: static, shapes: [{circle: 0.1}]}
  - {name: arm, position: [1, 0], angular_damping: 1, shapes: [{box: [2, 0.2]}]}
  - {position: [2, 0], gravity_scale: -1, linear_damping: 2, shapes: [{circle: 0.3}]}
  - {position: [2, -1], fixed_rotation: true, shapes: [{box: [0.5, 0.5]}]}
joints:
  - {type: revolute, a: post, b: arm, anchor: [0, 0], limits: [-1, 0], reference_angle: 0.1}
  - {type: weld, a: arm, b: 2, anchor: [2, 0], spring: {hertz: 2, damping: 1, rest: 0.1}}
  - {type: prismatic, a: 2, b: 3, anchor: [2, -1], axis: [0, 1], motor: {speed: 1, max: 9}}
  - {type: wheel, a: 3, b: 1, anchor_a: [0, 0], anchor_b: [1, 0], axis: [1, 1], collide: true}
  - {type: distance, a: 0, b: 3, length: 2, limits: [0, 3], spring: {hertz: 1}}
