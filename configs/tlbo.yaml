# Heating load with TLBO: the TLBO paper's experiment, with least squares for the rules' lines.
#
#   anfis train configs/tlbo.yaml    one fit, at the paper's winning population
#   anfis sweep configs/tlbo.yaml    all ten populations
#   anfis rank configs/tlbo.yaml     the paper's scoring table
#
# Every value that defines the experiment is spelt out, so that no new default can change it.
name: tlbo

data:
  source: enb2012            # 768 simulated buildings, downloaded on first use
  target: heating_load
  inputs: all
  categorical: []            # the papers take orientation and glazing distribution as numbers

split:
  test_fraction: 0.2         # 614 rows train, 154 test
  seed: 0                    # decides which rows those are
  shuffle: true

model:
  rules: 10
  membership: gaussian
  partition: fcm             # the first sets come from fuzzy c-means
  start: global              # every rule begins as the same straight line
  start_width: 1
  warp: false
  target_warp: false
  bounds: none               # the plain formula: no limits on predictions or inputs,
  reach: none
  gross_errors: keep         # and every row counts

optimizer:
  name: tlbo
  population: 100
  iterations: 1000
  search: premise            # search the sets; least squares solves the rules' lines
  centre_bound: 0.5          # how far the search may go from the start (docs/methods.md)
  width_bound: 8

refine: none                 # no gradient steps after the search
ensemble: 1
intervals: false
seed: 0                      # the training's own random draws

sweep:                       # only `anfis sweep` expands this
  optimizer.population: [50, 100, 150, 200, 250, 300, 350, 400, 450, 500]
