# A collisionless Plummer sphere, to t = 10. It should keep its half-mass radius.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: plummer
  resolution: 32  # 31,250 particles
  seed: 1
output:
  snapshot_interval: 2
