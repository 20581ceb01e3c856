# A sound wave slowed by its own gravity, for three quarters of a period.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: jeans
  resolution: 20  # 8,192 particles
gravity:
  constant: 1  # the wave stops at pi
