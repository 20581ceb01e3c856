# A turning cloud of one solar mass forms a binary. The units are au, Msun and yr.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: boss_bodenheimer
  resolution: 46  # 95,584 particles
output:
  snapshot_interval: 2000
