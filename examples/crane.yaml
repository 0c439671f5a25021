# A trolley on a rail drags a load on a rope over rough ground, into a sprung gate.
#   contactlab inspect examples/crane.yaml
#   contactlab compare examples/crane.yaml --solver soft --solver si
format: 1
bodies:
  - name: ground
    type: static
    shapes:
      # From right to left, so that it is solid from above.
      - chain: [[14, 2], [12, 0], [5, 0], [3, 0.3], [1, 0], [-4, 0], [-6, 2]]

  - name: trolley
    position: [-2, 4]
    shapes: [{box: [1, 0.3], radius: 0.05, density: 20}]

  - name: load
    position: [-2, 0.5]
    angular_damping: 0.1
    shapes: [{box: [0.8, 0.8], radius: 0.1, density: 5}]

  - name: gate
    position: [7, 0.2]
    shapes: [{capsule: [[0, 0], [0, 1.5]], radius: 0.1}]

joints:
  - type: prismatic              # the rail
    a: ground
    b: trolley
    anchor: [-2, 4]
    axis: [1, 0]
    limits: [0, 12]
    motor: {speed: 1.5, max: 200}

  - type: distance               # a rope: it pulls, and never pushes
    a: trolley
    b: load
    anchor_a: [0, 0]
    anchor_b: [0, 0.5]
    limits: [0, 3.1]

  - type: revolute               # the gate's hinge
    a: ground
    b: gate
    anchor: [7, 0.2]
    limits: [-1.5, 1.5]
    spring: {hertz: 3, damping: 0.5}
