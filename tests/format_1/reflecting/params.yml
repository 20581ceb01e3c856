initial_conditions:
  problem: tank
  resolution: 6
box:
  boundaries: reflecting
liquid:
  density: summation
time:
  end: 0.02
