# A star in equilibrium, for ten dynamical times. It should keep its radius.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: polytrope
  resolution: 32  # 34,344 particles
output:
  snapshot_interval: 2
