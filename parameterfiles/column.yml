# A soft column of liquid that falls along x onto a floor, to t = 0.4.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: column
  resolution: 158  # 80 particles in 1D
time:
  end: 0.4
output:
  snapshot_interval: 0.1
