# Isothermal gas flows steadily onto a sink, to t = 5.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: bondi
  resolution: 100  # a million particles
