# A small box of dark matter and gas, from z = 49 to today, in Mpc/h, 1e10 Msun/h and km/s.
# Every value but those of output is the default: see docs/cosmological-initial-conditions.md.
initial_conditions:
  problem: lcdm
  resolution: 32  # 32,768 particles of dark matter, and as many of gas
  seed: 1
  gas: true
  sigma_8: 0.8102
  spectral_index: 0.9665
box:
  size: 50
cosmology:  # Planck 2018; space is flat unless omega_lambda is set
  omega_matter: 0.3111
  omega_baryon: 0.04897
  hubble: 0.6766
time:
  start_redshift: 49
  end_redshift: 0
output:
  snapshot_redshifts: [3, 1]
