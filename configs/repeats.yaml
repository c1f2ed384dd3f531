# Does the population matter? The papers' twenty fits, each on ten reshuffled splits.
#
#   anfis sweep configs/repeats.yaml    200 fits
#   anfis rank configs/repeats.yaml     the papers' tables on the means, and a verdict for each
name: repeats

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
  start: local               # each rule begins as a line through its own rows
  start_width: 0.3           # narrow sets, so that those lines differ
  warp: false
  target_warp: false
  bounds: none               # the plain formula: no limits on predictions or inputs,
  reach: none
  gross_errors: keep         # and every row counts

optimizer:
  name: tlbo
  population: 100
  iterations: 1000
  search: all                # search the rules' lines too
  centre_bound: 0.5          # how far the search may go from the start (docs/methods.md)
  width_bound: 8
  consequent_bound: 0.05

refine: none                 # no gradient steps after the search
ensemble: 1
intervals: false
seed: 0                      # the training's own random draws

sweep:                       # only `anfis sweep` expands this
  optimizer.name: [tlbo, hho]
  optimizer.population: [50, 100, 150, 200, 250, 300, 350, 400, 450, 500]
  split.seed: {from: 0, to: 9}
