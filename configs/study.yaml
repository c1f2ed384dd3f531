# A paper's whole results section: four kinds of ANFIS and five baselines, on both loads, in ten folds.
#
#   anfis sweep configs/study.yaml
#   anfis report configs/study.yaml --figures paper --tables paper
name: study

data:
  source: enb2012            # 768 simulated buildings, downloaded on first use
  target: heating_load
  inputs: all
  categorical: []            # the papers take orientation and glazing distribution as numbers

split:
  folds: 10
  seed: 0
  shuffle: true

baselines: [forest, boosting, svr, mlp, gp]

labels:
  enb2012: the UCI energy efficiency data

sweep:
  cases:
    - method: ANFIS-TLBO
      <<: &as_in_the_papers  # the model of tlbo.yaml and hho.yaml
        model:
          rules: 10
          membership: gaussian
          partition: fcm
          start: global
          start_width: 1
          warp: false
          target_warp: false
          bounds: none
          reach: none
          gross_errors: keep
        refine: none
        intervals: false
      optimizer: &search
        name: tlbo
        population: 50
        evaluations: 30000   # equal effort for both
        search: premise
        centre_bound: 0.5
        width_bound: 8
    - method: ANFIS-HHO
      <<: *as_in_the_papers
      optimizer: {<<: *search, name: hho}
    - method: ANFIS-readable
      model: {partition: tree, rules: 8}
    - method: ANFIS-default
  across:
    data.target: [heating_load, cooling_load]
