# A dense square in pressure balance, in 2D, for five sound crossings. It should keep its corners.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: square
  resolution: 96  # 16,184 particles
