# A weightless drop that swings under its surface tension, for one period.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: drop
  resolution: 40  # 1,264 particles in 2D
kernel:
  dim: 2  # or 3
output:
  snapshot_interval: 0.25
