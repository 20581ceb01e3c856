# The vortex of Orszag & Tang, to t = 0.5: magnetized shocks that run into each other.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: orszag_tang
  resolution: 256  # 65,522 particles in 2D
kernel:
  dim: 2  # or 3, in a slab
