# A smooth shear layer in 2D rolls up, to t = 1.5.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: kelvin_helmholtz
  resolution: 256  # 65,522 particles
output:
  snapshot_interval: 0.5
