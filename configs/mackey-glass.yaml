# Jang's (1993) benchmark: predict a chaotic series six steps ahead. It needs no network.
#
#   anfis train configs/mackey-glass.yaml    one fit
#   anfis sweep configs/mackey-glass.yaml    four populations
#   anfis rank configs/mackey-glass.yaml     their scoring table
name: mackey-glass

data:
  source: mackey-glass       # generated on the spot: 1,000 rows of four earlier values

split:
  test_fraction: 0.5
  shuffle: false             # a series: the first 500 rows train, the last 500 test

model:
  partition: grid            # every combination of sets is a rule: 2⁴ = 16
  sets: 2
  membership: bell
  start: global
  start_width: 1
  warp: false
  target_warp: false
  bounds: none               # the plain formula: no limits on predictions or inputs,
  reach: none
  gross_errors: keep         # and every row counts

optimizer:
  name: tlbo
  population: 20
  iterations: 100
  search: premise            # search the sets; least squares solves the rules' lines
  centre_bound: 0.5
  width_bound: 8

refine: lm                   # then polish everything; `hybrid` is Jang's own rule
refine_steps: 100
ensemble: 1
intervals: false
seed: 0

sweep:                       # only `anfis sweep` expands this
  optimizer.population: [10, 20, 30, 40]
