joints: [{type: weld, a: 0, b: whel, anchor: [0, 0]}]
bodies: [{shapes: [{circle: 1}]}, {name: wheel, shapes: [{circle: 1}]}]
