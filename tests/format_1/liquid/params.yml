initial_conditions:
  problem: dam_break
  resolution: 8
liquid:
  surface_tension: 0.05
time:
  end: 0.01
