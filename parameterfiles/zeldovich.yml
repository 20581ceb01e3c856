# The Zel'dovich pancake: a plane wave of cold gas in an expanding box, from z = 100.
# The problem brings its own box, units, cosmology and other defaults: see docs/problems.md.
initial_conditions:
  problem: zeldovich
  resolution: 32  # 32,768 particles
time:
  end_redshift: 3  # the sheet forms at z = 1
