"""`fimsql.sql`: the same templates, unrolled into a script that needs no Python and no look at the data."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from fimsql.arrange import ITEMSET_ORDER, RULE_ORDER, arrange
from fimsql.db.dialects import DIALECTS
from fimsql.db.names import table_name
from fimsql.errors import OptionError
from fimsql.export.script_source import read_rows
from fimsql.export.statements import Statements
from fimsql.measures import MEASURES, OPTIONAL_MEASURES
from fimsql.options import COUNTINGS, SCRIPT_DEPTH, Apriori, RuleOptions, Selection, check_showing, choice
from fimsql.source_spec import SourceSpec
from fimsql.thresholds import Fraction, Support, whole

_RADIX = f"CAST({2**31} AS BIGINT)"


def sql(
    kind: str,
    source: str | os.PathLike[str],
    *,
    basket: str | Sequence[str],
    item: str,
    dialect: str = "duckdb",
    where: str | None = None,
    by: str | Sequence[str] | None = None,
    min_support: Fraction | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    min_confidence: Fraction | None = None,
    min_lift: float | None = None,
    max_consequent_length: int | str | None = None,
    measure: str | Iterable[str] | None = None,
    sort: str | None = None,
    top: int | None = None,
    counting: str = "auto",
    into: str | None = None,
    replace: bool = False,
) -> str:
    """A script that gives the "itemsets" or "rules" of a table or SELECT with a row per basket and item.

    It computes its thresholds when it runs, and prints the result or saves it `into` a table.
    """
    spec = SourceSpec.of(locals())
    rule_settings = {
        "min_confidence": min_confidence,
        "min_lift": min_lift,
        "max_consequent_length": max_consequent_length,
        "measure": measure,
    }
    given = {name: setting for name, setting in rule_settings.items() if setting is not None}
    if choice(kind, "kind", ("itemsets", "rules")) == "itemsets" and given:
        raise OptionError(f"`{min(given)}=` applies to rules, not to itemsets.")
    if replace and not into:
        raise OptionError("`replace=True` applies to `into=TABLE`, which was not given.")
    options = RuleOptions.of(**given) if kind == "rules" else None  # type: ignore[arg-type]
    selection, segments = Selection.of(sort=sort, top=top), spec.by
    columns = check_showing(selection, options, Apriori(), ())
    support = Support.of(min_support, min_count, bool(segments))
    depth = SCRIPT_DEPTH if max_length is None else whole(max_length, "max_length")
    script = Statements(DIALECTS[choice(dialect, "dialect", DIALECTS)], repr((kind, str(source), into)))

    script.say(
        f"-- The {'association rules' if options else 'frequent itemsets'} of a table, by Apriori, for {dialect}.\n"
        f"-- Written by fimsql. It finds itemsets of up to {depth} items"
        f"{'.' if max_length else ', and fails if there could be longer ones.'}"
    )
    script.say(script.manner.begin)
    script.heading("Baskets")
    groups, codes, lines = _baskets(script, spec, support)
    levels = _levels(script, groups, codes, lines, depth, choice(counting, "counting", COUNTINGS) == "joins")
    if max_length is None:
        message = f"fimsql: there may be itemsets of over {depth} items. Write the script again with --max-length."
        levels[-1] = script.make(
            "last_level",
            "script/deep_enough",
            level=levels[-1],
            families=script.render("guard/families", level=levels[-1], aside=False),
            failure=script.manner.fail.format(script.dialect.literal(message), "candidates"),
        )
    script.heading("All the itemsets")
    itemsets = script.make("itemsets", "itemsets/condense", levels=levels, aside=())
    extras = {"labelled": False, "values": None, "customers": None}
    if options:
        rules, sides = _rules(script, itemsets, codes, depth, options)
        measures = MEASURES | {name: OPTIONAL_MEASURES[name] for name in options.measures}
        rows = script.render("results/rules", rules=rules, sides=sides, measures=measures, tested=False, **extras)
    else:
        named = script.make("named", "results/named", itemsets=itemsets, codes=codes, labels=None)
        rows = script.render("results/itemsets", itemsets=named, groups=groups, **extras)

    script.heading("The result")
    view = arrange(script.render, rows, columns, RULE_ORDER if options else ITEMSET_ORDER, selection, groups, segments)
    order = () if into else view.order
    select = script.render("results/table", rows=view.rows, columns=view.titles, order=order, limit=None)
    if into and replace:
        message = script.dialect.literal(f"fimsql: the source gave no basket, so {into} is left as it is.")
        failure = script.manner.fail.format(message, "baskets")
        checked = script.make("checked", "script/some_baskets", groups=groups, failure=failure)
        result = script.make("result", "script/checked", rows=select, checked=checked)
        names = ", ".join(map(script.dialect.quote, view.titles.values()))
        script.say(script.manner.replace.format(table_name(script.dialect, into), result, names))
    else:
        create = f"CREATE TABLE {table_name(script.dialect, into)} AS\n" if into else ""
        script.say(f"{create}{script.dialect.translate(select.select)};")
    return script.text()


def _baskets(script: Statements, spec: SourceSpec, support: Support) -> tuple[str, str, str]:
    """The groups, the codes and the lines."""
    rows, keys, by = read_rows(script, spec), spec.basket, spec.by
    shape = {"keys": len(keys), "segments": len(by)}
    numbers = script.make("baskets", "transactions/keys", rows=rows, **shape)
    numbered = script.make("numbered", "transactions/numbered", rows=rows, numbers=numbers, carried=(), **shape)
    groups = script.make("thresholds", "transactions/groups", numbers=numbers, support=support, **shape)
    counts = script.make("item_rows", "transactions/item_counts", rows=numbered, grouped=bool(by))
    codes = script.make("codes", "encode/codes", counts=counts, groups=groups)
    coded = script.make("coded", "encode/rows", rows=numbered, codes=codes, grouped=bool(by), carried=())
    return groups, codes, script.make("lines", "encode/lines", rows=coded)


def _levels(script: Statements, groups: str, codes: str, lines: str, depth: int, joins: bool) -> list[str]:
    shared: dict[str, object] = {"lines": lines, "need": f"(SELECT min(need) FROM {groups})", "kin": None, "one_in": 1}
    if not joins:
        # Without a look at the data, no code is known to be among the commonest.
        shared |= {"radix": _RADIX, "tail": 2**31 - 1, "slices": 1, "head_pairs": None, "weights": [1], "sparse": True}
        shared["lists"] = script.make("lists", "lists/gather", rows=lines, codes=codes, low=None, high=None, **shared)
    script.heading("Pass 1")
    levels = [script.make("frequent1", "joins/items", codes=codes, **shared)]
    baskets = None  # of each itemset of the last level: as rows for joins, as words for bitmaps
    for k in range(2, depth + 1):
        script.heading(f"Pass {k}")
        level, name = levels[-1], f"frequent{k}"
        context = {"k": k, "level": level, **shared}
        if k == 2:
            levels.append(script.make(name, "joins/pairs" if joins else "lists/pairs", **context))
        elif joins:
            baskets = script.make(f"holders{k - 1}", "joins/holders", holders=baskets, **(context | {"k": k - 1}))
            candidates = script.make(f"candidates{k}", "joins/candidates", **context)
            levels.append(script.make(name, "joins/count", candidates=candidates, holders=baskets, **context))
        else:
            live = script.make(f"live{k - 1}", "bitmaps/live", level=level, aside=False)
            if baskets:
                baskets = script.make(f"words{k - 1}", "bitmaps/words", live=live, level_words=baskets, **context)
            else:
                context |= {"pairs": live, "least": 2, "shards": 1}
                context["partners"] = script.make("partners", "lists/partners", **context)
                context["slots"] = script.make("slots", "lists/slots", **context)
                baskets = script.make(
                    "words2", "bitmaps/project", hits=script.render("lists/hits", **context), **context
                )
            levels.append(script.make(name, "bitmaps/count", level_words=baskets, candidates=None, **context))
    return levels


def _rules(script: Statements, itemsets: str, codes: str, depth: int, options: RuleOptions) -> tuple[str, str]:
    """The rules, and their sides as items."""
    script.heading("Rules")
    longest = max(2, depth)
    subsets = script.make(
        "subsets", "itemsets/subsets", itemsets=itemsets, within=itemsets, shortest=2, longest=longest
    )
    sides = script.make("consequents", "rules/sides", itemsets=itemsets, codes=codes, wanted=None)
    parts: list[str] = []
    for size in range(1, min(options.max_consequent_length or longest, longest - 1) + 1):
        smaller = parts[-1] if parts else None
        found = script.render(
            "rules/grow" if smaller else "rules/first", rules=smaller, subsets=subsets, sides=sides, selected=None
        )
        filters = {"options": options, "measures": MEASURES, "min_lift": None, "most": None}
        parts.append(script.make(f"rules{size}", "rules/confident", rules=found, **filters))
    rules = script.render("union", tables=parts)
    kept = script.make(
        "rules",
        "rules/kept",
        rules=rules,
        selected=None,
        antecedents=None,
        beaten=None,
        options=options,
        measures=MEASURES,
    )
    used = script.render("results/used", itemsets=itemsets, rules=kept, columns=("antecedent_id", "consequent_id"))
    return kept, script.make("sides", "results/named", itemsets=used, codes=codes, labels=None)
