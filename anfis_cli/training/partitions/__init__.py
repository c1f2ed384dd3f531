"""The ways to place the first rules, by their name in `model.partition`."""

from anfis_cli.training.partitions.fcm import FCM
from anfis_cli.training.partitions.grid import GRID
from anfis_cli.training.partitions.subtractive import SUBTRACTIVE

PARTITIONS = {"fcm": FCM, "subtractive": SUBTRACTIVE, "grid": GRID}
