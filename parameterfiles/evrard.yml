# A cold gas sphere collapses under its own gravity and bounces, to t = 0.8.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: evrard
  resolution: 46  # 95,584 particles
output:
  snapshot_interval: 0.2
