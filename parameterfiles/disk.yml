# A disk from 1 to 150 around a star, for 100 orbits of its inner edge.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: disk
  resolution: 46  # 97,336 particles
hydro:
  disk_alpha: 0.005
