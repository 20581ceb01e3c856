# Burrau's three bodies, to t = 10.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: pythagorean
output:
  statistics_interval: 0.01
