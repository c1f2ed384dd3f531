# A few rules that a person can read. Nothing outside `data` is tied to a data set, so replace only that:
#
#   anfis train configs/readable.yaml && anfis explain configs/readable.yaml
#   anfis train configs/readable.yaml --set 'data={source: concrete}'
name: readable

data:
  source: enb2012
  target: heating_load

model:
  partition: tree            # one fuzzy tree, whose rules each have a short line of their own
  rules: 8                   # at most; cross-validation may choose fewer

seed: 0
