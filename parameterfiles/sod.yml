# Sod's shock tube, to t = 0.2: a rarefaction, a contact and a shock.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: sod
  resolution: 120  # 124,416 particles in 3D
kernel:
  dim: 3  # or 1 or 2
