# a comment
Bodies:
  - &crate {position: [0, 0.5], shapes: &shapes [{box: ['1', "1e0"]}]}
  - {<<: *crate, position: [0.1, 1.4]}
  - {<<: [*crate, {angle: 1}], type: static, position: [0, -0.4], shapes: *shapes}
