# The heating and cooling loads of a building, to choose a design with.
#
#   anfis sweep configs/energy.yaml
#   anfis optimize configs/energy.yaml --minimize 'heating_load + cooling_load'
name: energy

data:
  source: enb2012
  target: heating_load

sweep:                       # one model for each target
  data.target: [heating_load, cooling_load]
