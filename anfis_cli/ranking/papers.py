"""The two papers' published results, in the data's units."""

from dataclasses import dataclass

from anfis_cli.runs.record import Record

# The papers give RMSE on the heating load scaled to [−1, 1]. The load runs from 6.01 to 43.1.
HALF_RANGE = 18.545
POPULATIONS = range(50, 501, 50)
SCALED_TEST_RMSE = {
    "tlbo": (0.09151, 0.07794, 0.10279, 0.12137, 0.13708,
             0.08355, 0.10472, 0.08464, 0.11653, 0.14471),
    "hho": (0.126, 0.1469, 0.14546, 0.10153, 0.1248,
            0.12994, 0.10199, 0.08281, 0.10016, 0.15016),
}  # fmt: skip


@dataclass(frozen=True)
class PapersFigure:
    """A paper's best test result."""

    optimizer: str
    population: int
    rmse: float
    """In the target's units."""
    rmse_scaled: float
    """As printed."""
    rmse_by_population: dict[int, float]
    """Every population's test RMSE, in the target's units."""

    def sentence(self) -> str:
        return (
            f"The {self.optimizer.upper()} paper's best test RMSE is {self.rmse:.2f} "
            f"(population {self.population}; printed as {self.rmse_scaled} on a scale of −1 to 1)."
        )


def papers_figure(record: Record) -> PapersFigure | None:
    """The published figure to set beside a run, if the run is on a paper's task and optimiser."""
    optimizer = record.config.optimizer.name
    if optimizer not in SCALED_TEST_RMSE or not _is_papers_task(record):
        return None
    scaled = dict(zip(POPULATIONS, SCALED_TEST_RMSE[optimizer], strict=True))
    best = min(scaled, key=scaled.__getitem__)
    in_units = {population: error * HALF_RANGE for population, error in scaled.items()}
    return PapersFigure(optimizer, best, in_units[best], scaled[best], in_units)


def _is_papers_task(record: Record) -> bool:
    """Heating load from all eight inputs, with 614 random rows to train and 154 to test."""
    data, split = record.config.data, record.config.split
    inputs = set(data.inputs or ())
    return (
        (data.source, data.target) == ("enb2012", "heating_load")
        and len(inputs - {"cooling_load"}) == len(inputs) == 8
        and record.split.kind == "random"
        and split.group_by is None
        and split.test_file is None
        and record.test is not None
        and (record.train.rows, record.test.rows) == (614, 154)
    )
