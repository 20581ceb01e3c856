# Viscous flow that starts from rest between two no-slip plates.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: poiseuille
  resolution: 40  # 480 particles in 2D
kernel:
  dim: 2  # or 3
output:
  snapshot_interval: 0.25
