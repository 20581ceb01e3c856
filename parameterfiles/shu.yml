# A singular isothermal sphere collapses onto a sink, to t = 0.2.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: shu
  resolution: 46  # 95,584 particles
output:
  snapshot_interval: 0.05
