# A crate of 6 kg at rest, a thrown hammer of 5 kg, a crate that is carried, and a moving wedge.
format: 1
gravity: [0, -8]
stands: false
bodies:
  - type: static
    position: [0, -1]
    shapes: [{box: [20, 2], friction: 0.9}]
  - &crate
    position: [0, 0.499]
    shapes: [{box: [2, 1], density: 3, friction: 0.4}]
  - position: [0, 10]
    angle: 0.5
    velocity: [1, 2]
    angular_velocity: 3
    shapes:
      - {box: [2, 0.5]}
      - {box: [1, 0.5], offset: [1.25, 0], angle: 1.5, density: 8, restitution: 1/4}
  - <<: *crate
    position: [10, 10]
    force: [12, 48]
    torque: 5
  - type: kinematic
    position: [-10, 10]
    velocity: [-1, 0]
    shapes: [{polygon: [[0, 0], [1, 0], [0, 1]]}, {circle: 0.5}]
