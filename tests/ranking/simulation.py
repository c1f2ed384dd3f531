"""Verdicts on simulated results. `python -m tests.ranking.simulation` prints the docs' table."""

import numpy as np

from anfis_cli.ranking.significance import compare


def simulate(trials, offsets, repeats, paired=True, seed=0):
    """Comparisons of results with unit noise, in which each split's luck is thrice the noise."""
    generator = np.random.default_rng(seed)
    for _ in range(trials):
        luck = 3 * generator.normal(size=repeats) if paired else 0
        results = np.c_[offsets] + luck + generator.normal(size=(len(offsets), repeats))
        samples = [
            {(i if paired else (j, i), None, 0): value for i, value in enumerate(row.tolist())}
            for j, row in enumerate(results)
        ]
        yield compare(samples, int(results.mean(axis=1).argmin()))


def rates(settings, repeats, paired):
    equal = list(simulate(4000, [0] * settings, repeats, paired, seed=1))
    yield np.mean([len(each.behind) == settings - 1 for each in equal])
    yield np.mean([bool(each.behind) for each in equal])
    for lead in (1.5, 3):
        found = simulate(300, [-lead] + [0] * (settings - 1), repeats, paired, seed=1)
        yield np.mean([each.leader == 0 and len(each.behind) == settings - 1 for each in found])


if __name__ == "__main__":
    for case in [(2, 10, True), (5, 10, True), (10, 10, True), (10, 30, True), (5, 10, False)]:
        cells = [*case[:2], "yes" if case[2] else "no", *(f"{rate:.1%}" for rate in rates(*case))]
        print("|", " | ".join(map(str, cells)), "|")
