# Noh's implosion: cold gas falls onto a point and is stopped by a shock, to t = 0.6.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: noh
  resolution: 25  # 67,024 particles in 3D
kernel:
  dim: 3  # or 1 or 2
