# A ring of gas spreads around a star, under a viscosity of 1e-4.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: ring
  resolution: 200  # 40,000 particles in 2D
output:
  snapshot_interval: 10
