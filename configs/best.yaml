# The most accurate recipe. Nothing outside `data` is tied to a data set, so replace only that:
#
#   anfis train configs/best.yaml
#   anfis train configs/best.yaml --set 'data={source: concrete}'
name: best

data:
  source: enb2012
  target: heating_load

split:
  test_fraction: 0.2
  seed: 0
  shuffle: true

model:
  rules: auto                # by cross-validation on the training rows; a straight line if that wins
  effort: 8                  # allows more rules than the default of 1, up to 128
  membership: gaussian
  partition: fcm
  start: global
  warp: auto                 # a smooth logarithm for skewed inputs, if cross-validation favours it

optimizer:
  name: none                 # before this refinement no search earns its time (docs/results.md)

refine: lm                   # Levenberg–Marquardt on every parameter
refine_steps: 50
ensemble: 12                 # the prediction is the mean of the middle six
seed: 0
