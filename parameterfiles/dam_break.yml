# A column of water that collapses along the floor of a tank, in 2D.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: dam_break
  resolution: 40  # 3,200 particles
output:
  snapshot_interval: 0.1
