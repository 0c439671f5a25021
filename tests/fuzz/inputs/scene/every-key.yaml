format: 1
gravity: [0, -10]
stands: true
bodies:
  - type: static
    position: [0, -1]
    shapes: [{box: [20, 2], friction: 1}]
  - type: kinematic
    position: [-1, 0.6]
    angular_velocity: 0.5
    shapes: [{polygon: [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.7, 0], [-0.5, -0.5]]}]
  - position: [0, 0.49]
    angle: 0.01
    velocity: [1, -1]
    force: [1, 0]
    torque: 1/3
    shapes:
      - {box: [1, 1], angle: 0.1, density: 2}
      - {circle: 0.3, offset: [0.6, -0.2], restitution: 0.5}
