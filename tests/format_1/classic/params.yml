initial_conditions:
  problem: evrard
  resolution: 6
time:
  end: 0.6
