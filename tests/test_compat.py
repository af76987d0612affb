"""fimsql.compat.mlxtend, against mlxtend itself."""

import inspect
import itertools

import numpy as np
import pandas as pd
import pytest
from conftest import need

from fimsql.compat import mlxtend as ours
from fimsql.compat import supports
from fimsql.spec.errors import LimitError

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::RuntimeWarning")
MINERS = ["apriori", "fpgrowth", "fpmax"]


@pytest.fixture(scope="module")
def theirs():
    need("mlxtend", "mlxtend")
    from mlxtend import frequent_patterns

    return frequent_patterns


def onehot(seed=0):
    """64 rows, so that no threshold is rounded. Some are empty, or else one item is in all; two items are twins."""
    cells = np.random.default_rng(seed).random((64, 8)) < [0.7, 0.6, 0.5, 0.5, 0.4, 0.3, 0.1, 0]
    cells[:, 3] = cells[:, 2]
    if seed % 2:
        cells[:, 0] = True
    else:
        cells[:5] = False
    return pd.DataFrame(cells, columns=["milk", "Milk", " id", "", "it's", "{{ 1 }}", "basket", "never"])


def assert_same(mine, real):
    """To the last bit, in any order of rows."""

    def ordered(frame):
        sets = frame[[column for column in ("itemsets", "antecedents", "consequents") if column in frame]]
        assert all(type(cell) is frozenset for cell in sets.to_numpy().flat)
        keys = [[sorted(map(hash, cell)) for cell in row] for row in sets.to_numpy()]
        return frame.iloc[sorted(range(len(frame)), key=keys.__getitem__)].reset_index(drop=True)

    assert len(real)
    assert mine.index.equals(pd.RangeIndex(len(real)))
    pd.testing.assert_frame_equal(ordered(mine), ordered(real), check_exact=True)


@pytest.mark.parametrize("name", [*MINERS, "association_rules"])
def test_signatures(theirs, name):
    def parameters(module):
        return [(p.name, p.kind, p.default) for p in inspect.signature(getattr(module, name)).parameters.values()]

    assert parameters(ours) == parameters(theirs)


FORMS = {
    "bool": lambda df: df,
    "int": lambda df: df.astype(int),
    "float": lambda df: df.astype(float),
    "sparse": lambda df: df.astype(pd.SparseDtype(bool, False)),
    "sparse int": lambda df: df.astype(int).astype(pd.SparseDtype(int, 0)),
    "numbers": lambda df: df.set_axis(range(80, 0, -10), axis=1),
    "mixed names": lambda df: df.set_axis([1, "1", 2.5, ("a", 1), pd.Timestamp(0), "x", "X", 0], axis=1),
    "multi-index": lambda df: df.set_axis(pd.MultiIndex.from_product([["a", "b"], range(4)]), axis=1),
    "repeated index": lambda df: df.set_axis(pd.Index([7] * len(df), name="order")),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.variations
def test_forms_of_frame(theirs, form):
    df = FORMS[form](onehot())
    before = df.copy()
    for name in MINERS:
        mine, real = (getattr(module, name)(df, 0.125, use_colnames=True) for module in (ours, theirs))
        assert_same(mine, real)
    mine, real = (module.association_rules(module.apriori(df, 0.125, True)) for module in (ours, theirs))
    assert_same(mine, real)
    pd.testing.assert_frame_equal(df, before)


@pytest.mark.parametrize(("seed", "max_len"), [(1, None), (2, 1), (3, 2), (4, 0)])
def test_apriori_gives_the_same_frame_in_the_same_order(theirs, seed, max_len):
    mine, real = (module.apriori(onehot(seed), 0.0625, max_len=max_len) for module in (ours, theirs))
    pd.testing.assert_frame_equal(mine, real, check_exact=True)


def test_nullable_and_object_columns():
    for kind in ("boolean", "Int64", object):
        pd.testing.assert_frame_equal(ours.apriori(onehot().astype(kind), 0.2), ours.apriori(onehot(), 0.2))


def test_fpmax_judges_among_itemsets_of_every_length(theirs):
    df = pd.DataFrame(np.random.default_rng(3).random((64, 8)) < 0.6)
    maximal = theirs.fpmax(df, 0.125)
    assert_same(ours.fpmax(df, 0.125, max_len=3), maximal[maximal.itemsets.map(len) <= 3])
    assert set(theirs.fpmax(df, 0.125, max_len=3).itemsets) - set(maximal.itemsets)  # as docs/migrating.md says


def test_a_support_on_the_threshold_is_kept(theirs):
    df = pd.DataFrame([[True, True, False]] * 7 + [[False, False, True]] * 93)
    assert_same(ours.fpgrowth(df, 0.07), theirs.apriori(df, 0.07))
    assert (
        len(theirs.fpgrowth(df, 0.07)) == len(ours.fpgrowth(df, 0.07)) - 1
    )  # it needs ceil(0.07 * 100) = 8 rows for a pair


@pytest.mark.parametrize("df", [onehot(), onehot()[:0], onehot() & False, pd.DataFrame(index=[1])])
def test_nothing_frequent(theirs, df):
    for name in MINERS:
        pd.testing.assert_frame_equal(getattr(ours, name)(df, 0.99), theirs.apriori(onehot(), 0.99))


@pytest.mark.parametrize("metric", supports.METRICS)
@pytest.mark.variations
def test_every_metric_with_a_threshold_that_some_rule_is_on(theirs, metric):
    for seed, total in ((0, 1), (1, 61)):
        itemsets = theirs.fpgrowth(onehot(seed)[:61], 0.1, use_colnames=True)
        scores = theirs.association_rules(itemsets, total, min_threshold=0)[metric]
        options = {"metric": metric, "min_threshold": scores.quantile(0.5, interpolation="lower")}
        assert_same(*(module.association_rules(itemsets, total, **options) for module in (ours, theirs)))


def test_rules_of_a_filtered_frame(theirs):
    itemsets = ours.apriori(onehot(), 0.05, use_colnames=True).assign(length=lambda df: df.itemsets.map(len))
    kept = itemsets[(itemsets.length <= 3) & (itemsets.support > 0.1)].sort_values("support")
    for frame in (kept, pd.concat([kept, kept]), kept.assign(itemsets=kept.itemsets.map(tuple))):
        for options in ({}, {"return_metrics": ["lift", "support"]}, {"return_metrics": []}):
            assert_same(*(module.association_rules(frame, min_threshold=0.5, **options) for module in (ours, theirs)))


def test_absent_subsets_need_support_only(theirs):
    itemsets = theirs.apriori(onehot(), 0.1, use_colnames=True)
    for frame in (itemsets[itemsets.itemsets.map(len) == 2], theirs.fpmax(onehot(), 0.1)):
        for module in (ours, theirs):
            with pytest.raises(KeyError, match="support_only=True"):
                module.association_rules(frame)
        for extra in ({}, {"return_metrics": ["lift"]}):
            options = {"support_only": True, "min_threshold": 0.12, **extra}
            assert_same(*(module.association_rules(frame, **options) for module in (ours, theirs)))


def test_no_rules(theirs):
    for itemsets in (theirs.apriori(onehot(), 0.2), theirs.apriori(onehot(), 0.2, max_len=1)):
        mine, real = (module.association_rules(itemsets, min_threshold=2) for module in (ours, theirs))
        pd.testing.assert_frame_equal(mine, real)


def test_mlxtend_reads_our_itemsets(theirs):
    assert_same(*(theirs.association_rules(module.fpgrowth(onehot(), 0.125)) for module in (ours, theirs)))


PAIR = pd.DataFrame({"support": [1.0, 0.5, 0.5], "itemsets": [{"a"}, {"b"}, {"a", "b"}]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ours.fpgrowth(onehot(), null_values=True), "null_values=True"),
        (lambda: ours.fpmax(onehot(), null_values=True), "null_values=True"),
        (lambda: ours.association_rules(PAIR, 2, onehot(), True), "null_values=True"),
        (lambda: ours.apriori(onehot(), 0), "min_support"),
        (lambda: ours.apriori(onehot() * 2), "'milk' holds 2"),
        (lambda: ours.apriori(onehot().assign(note="x")), "'note' holds x"),
        (lambda: ours.apriori(onehot().assign(gap=np.nan)), "'gap' has missing values"),
        (lambda: ours.apriori([["a"]]), "not a list"),
        (lambda: ours.association_rules(PAIR[:0]), "empty"),
        (lambda: ours.association_rules(onehot()), "'support' and 'itemsets'"),
        (lambda: ours.association_rules(PAIR.assign(support=np.nan)), "above 0"),
        (lambda: ours.association_rules(PAIR, metric="lfit"), "Did you mean 'lift'"),
        (lambda: ours.association_rules(PAIR, return_metrics=["phi"]), "return_metrics=phi"),
        (lambda: ours.association_rules(PAIR, 0), "num_itemsets"),
    ],
)
def test_refusals_name_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="possible rules"):
        ours.association_rules(pd.DataFrame({"support": [1], "itemsets": [range(70)]}), support_only=True)
    monkeypatch.setattr(supports, "MAX_RULES", 11)
    subsets = [subset for length in (1, 2, 3) for subset in itertools.combinations("abc", length)]
    with pytest.raises(LimitError, match="more than 11 rules"):
        ours.association_rules(pd.DataFrame({"support": 1.0, "itemsets": subsets}))
