# A weightless cube of viscous liquid that surface tension rounds into a sphere.
# Change the regions to build a scene of your own: see docs/liquids.md.
initial_conditions:
  problem: regions
  resolution: 16  # 4,096 particles
  regions:
    - {shape: box, low: [-0.5, -0.5, -0.5], high: [0.5, 0.5, 0.5]}
units: {length: m, mass: kg, time: s}
box:
  boundaries: open
time:
  end: 12
eos:
  rest_density: 1000
  sound_speed: 5
liquid:
  surface_tension: 20
  viscosity: 10
