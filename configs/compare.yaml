# Which optimiser? All five at equal evaluations, and Jang's hybrid rule, on ten paired splits.
#
#   anfis sweep configs/compare.yaml
#   anfis rank configs/compare.yaml --by optimizer.name
name: compare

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
  population: 50
  evaluations: 30000         # equal effort: an iteration of TLBO costs two of PSO's
  search: premise
  centre_bound: 0.5          # how far the search may go from the start (docs/methods.md)
  width_bound: 8

refine: none                 # no gradient steps after the search
ensemble: 1
intervals: false
seed: 0                      # the training's own random draws

sweep:                       # only `anfis sweep` expands this
  optimizer.name: [tlbo, hho, pso, de, random]   # PSO and DE with their published constants
  cases:
    - {optimizer.name: none, refine: hybrid, refine_steps: 500}   # Jang's rule in place of a search
  across:                    # for the grid and the case alike
    split.seed: {from: 0, to: 9}
