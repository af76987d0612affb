"""pysubgroup and SliceLine at their best: the table is in memory and coded before the clock starts.

This imports nothing of fimsql's, so that it can run in an environment of its own.
"""

from __future__ import annotations

from collections.abc import Callable

WAYS = ("pysubgroup, Apriori", "pysubgroup, DFS", "pysubgroup, BeamSearch", "SliceLine")


def prepare(way: str, path: str) -> Callable[[], object]:
    import pandas as pd

    frame = pd.read_parquet(path)
    names = [name for name in frame if name != "failed"]
    # The values are v0, v1, ..., and small integers are the quickest to compare.
    coded = pd.DataFrame({name: frame[name].str[1:].astype("int8") for name in names})
    if way == "SliceLine":
        from sliceline.slicefinder import Slicefinder

        errors, cells = frame["failed"].to_numpy(float), coded.to_numpy()

        def sliceline() -> object:
            # Its paper's alpha. A support of 0.4% prunes as much as the planted causes allow.
            finder = Slicefinder(alpha=0.95, k=10, max_l=3, min_sup=len(frame) // 250, verbose=False)
            rows = (zip(names, row, strict=True) for row in finder.fit(cells, errors).top_slices_)
            return [sorted(f"{name}=v{value}" for name, value in row if value is not None) for row in rows]

        return sliceline
    import pysubgroup as ps

    coded["failed"] = frame["failed"]
    selectors = [ps.EqualitySelector(name, value) for name in names for value in coded[name].unique()]

    def pysubgroup() -> object:
        target, quality = ps.BinaryTarget("failed", True), ps.StandardQF(0.5)
        task = ps.SubgroupDiscoveryTask(coded, target, selectors, quality, result_set_size=10, depth=3)
        results = getattr(ps, way.removeprefix("pysubgroup, "))().execute(task).results
        return [sorted(f"{s.attribute_name}=v{s.attribute_value}" for s in found.selectors) for _, found, *_ in results]

    return pysubgroup
