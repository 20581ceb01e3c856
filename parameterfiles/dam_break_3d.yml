# A column of water that collapses along the floor of a tank, in 3D.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: dam_break
  resolution: 16  # 8,192 particles; 80 gives a million
kernel:
  dim: 3
output:
  snapshot_interval: 0.1
