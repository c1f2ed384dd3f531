# The most accurate recipe. Nothing outside `data` is tied to a data set, so replace only that:
#
#   anfis train configs/best.yaml
#   anfis train configs/best.yaml --set 'data={source: concrete}'
name: best

data:
  source: enb2012
  target: heating_load

model:
  blend: true                # Gaussian rules, boosted trees, one tree and a line, by out-of-fold weights
  effort: 2.5                # allows more rules and steps than the default of 1

ensemble: 12                 # up to this many Gaussian rule bases, of which the middle half is averaged
seed: 0
