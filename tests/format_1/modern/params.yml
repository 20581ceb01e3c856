initial_conditions:
  problem: sedov
  resolution: 12
kernel:
  dim: 2
hydro:
  scheme: modern
time:
  end: 0.02
