"""Each layout gives the baskets that it spells."""

import duckdb
import pytest
from basket_rows import read, write

from fimsql.cli.reading import reading_arguments
from fimsql.spec.errors import FimsqlError, OptionError, SourceError
from fimsql.spec.layouts import Attributes, File, Lists, OneHot


@pytest.mark.parametrize(
    ("name", "text", "baskets"),
    [
        ("a.csv", "whole milk,tea\n\n tea ,,\n", [["tea"], ["tea", "whole milk"]]),
        ("a.csv", '"a,b";c\r\nd;"x ""y"""\n', [["a,b", "c"], ["d", 'x "y"']]),
        ("a.txt", "a b\tc\nd\n", [["a b", "c"], ["d"]]),
        ("a.txt", "#a b\n#c\n", [["#a", "b"], ["#c"]]),
        ("a.dat", "1 2 \n3\t 10\n", [[1, 2], [3, 10]]),
        ("a.dat", "1 2\r\n3\n4\r", [[1, 2], [3], [4]]),
        ("a.dat", "1 7\n" * 50_000 + "007\n", [["007"]] + [["1", "7"]] * 50_000),
        ("a.dat", "1 7\n" * 50_000 + "# the end\n", [[1, 7]] * 50_000),
        ("a.txt", "@CONVERTED_FROM_TEXT\n@ITEM=1=green tea\n% note\n1 2\n2\n", [["2"], ["2", "green tea"]]),
        ("a.csv", "sep=;\na,b;c\n", [["a,b", "c"]]),
        ("a.csv", "a,b\n,\nc,\n", [["a", "b"], ["c"]]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_baskets(tmp_path, name, text, baskets):
    for connection in (None, duckdb.connect()):
        assert read(write(tmp_path, text, name), connection, layout="baskets").baskets == baskets


def test_a_very_long_line(tmp_path):
    found = read(write(tmp_path, "1\n" + " ".join(map(str, range(10**9, 10**9 + 200_000))) + "\n2\n", "a.dat"))
    assert list(map(len, found.baskets)) == [1, 1, 200_000]


def test_a_delimiter_in_doubt_is_asked_for(tmp_path):
    path = write(tmp_path, "milk 1,5%;tea\nmilk 3,5%;bread\n")
    with pytest.raises(SourceError, match="delimiter=';'"):
        read(path, layout="baskets")
    assert read(File(path, delimiter=";", skip=1), layout="baskets").baskets == [["bread", "milk 3,5%"]]


def test_the_layout_is_never_guessed(tmp_path):
    with pytest.raises(OptionError, match=r"(?s)found: order, item.*layout=onehot"):
        read(write(tmp_path, "order,item\n1,a\n"))


def test_lists_in_an_array():
    found = read("FROM (VALUES ([1, 2]), ([]), (NULL), ([2, NULL])) t(items)", layout="lists", item="items")
    assert (found.baskets, found.item_type) == ([[], [], [1, 2], [2]], "INTEGER")
    with pytest.raises(SourceError, match="layout=lists"):
        read("SELECT 1 AS b, [1] AS items", basket="b", item="items")


@pytest.mark.parametrize("cell", ['"é, it\'s"', "é|it's", '"[""\\u00e9"", ""it\'s""]"', '"[\'é\', ""it\'s""]"'])
def test_lists_in_text(tmp_path, cell):
    path = write(tmp_path, f"id,items\n1,{cell}\n2,\n,{cell}\n")
    found = read(path, layout="lists", basket="id", item="items")
    assert (found.baskets, found.rows_without_basket) == ([[], ["it's", "é"]], 1)


def test_lists_with_another_separator(tmp_path):
    path = write(tmp_path, "id,items\n1,1 2\n2,3\n")
    with pytest.raises(SourceError, match="separator='space'"):
        read(path, layout="lists", item="items")
    assert read(path, layout=Lists(" "), item="items").baskets == [[1, 2], [3]]


@pytest.mark.parametrize(
    "rows", ["3,2 1,0 0,0", "TRUE,True true,FALSE false,", "yes,Y Yes,no n,No", "x,x x, ,", '"0,5",1.0 1,0.0 -1,']
)
def test_onehot(tmp_path, rows):
    assert read(write(tmp_path, f"p,q {rows} ".replace(" ", "\n")), layout="onehot").baskets == [[], ["p"], ["p", "q"]]


def test_onehot_in_a_database():
    table = "FROM (VALUES (1, 'x', TRUE, 2.5), (2, 'x', NULL, 'nan'::DOUBLE), (NULL, 'y', TRUE, 1))"
    table += ' t(id, shop, p, "it\'s")'
    found = read(table, layout="onehot", basket="id", by=("SHOP",))
    assert (found.baskets, found.rows_without_basket, found.segments) == ([[], ["it's", "p"]], 1, ("shop",))
    assert read(table, layout=OneHot(["P"]), where="shop = 'y'").baskets == [["p"]]


def test_onehot_names_survive(tmp_path):
    path = write(tmp_path, 'Milk,milk,"a,b",{{ 1 }},\n1,1,1,1,\n')
    assert read(path, layout="onehot").baskets == [["Milk", "a,b", "milk", "{{ 1 }}"]]
    assert read(path, layout="onehot", ignore_case=True).baskets == [["Milk", "a,b", "{{ 1 }}"]]


@pytest.mark.parametrize("text", ["Id,p\n1,1\n2,0\n", ",p\n0,1\n1,0\n2,1\n", "shop,p\nnorth,1\n"])
def test_onehot_does_not_take_an_id_for_an_item(tmp_path, text):
    with pytest.raises(SourceError, match="basket="):
        read(write(tmp_path, text), layout="onehot")


def test_onehot_of_5000_columns(tmp_path):
    lines = [",".join(f"i{at}" for at in range(5000))]
    lines += [",".join("01"[at % 1000 == row] for at in range(5000)) for row in range(3)]
    found = read(write(tmp_path, "\n".join(lines)), layout="onehot")
    assert found.baskets == [sorted(f"i{at}" for at in range(row, 5000, 1000)) for row in range(3)]


def test_attributes(tmp_path):
    found = read(write(tmp_path, "id,x,y\n1,on,off\n2,off, on\n3,NA,\n4,,\n"), layout="attributes", basket="id")
    assert found.baskets == [[], ["x=NA"], ["x=off", "y=on"], ["x=on", "y=off"]]
    assert found.attributes == ("x", "y")


def test_cut_points(tmp_path):
    path = write(tmp_path, "Age;Sex\n5,9;f\n6;f\n60;m\n?;m\n")
    found = read(path, layout=Attributes(["age"], bins={"AGE": [18, 6, 60]}))
    assert [item for _, item in sorted(found.rows)] == ["Age=(-inf,6)", "Age=[6,18)", "Age=[60,inf)", "Age=?"]
    with pytest.raises(SourceError, match="only numbers"):
        read(path, layout=Attributes(bins={"sex": 2}))
    with pytest.raises(OptionError, match="from 2 to"):
        read(path, layout=Attributes(bins={"age": 1}))


def test_quantiles():
    table = "SELECT i AS many, i % 3 AS few, greatest(i - 79, 0) AS skewed, i::VARCHAR AS text FROM range(100) t(i)"
    found = read(table, layout="attributes")
    assert "many was cut into quantiles: (-inf,25), [25,50), [50,75), [75,inf)." in found.notes
    assert "skewed was cut into quantiles: (-inf,1), [1,inf)." in found.notes
    assert found.distinct == 4 + 3 + 2 + 100
    assert read(table, layout=Attributes(["many"], {"many": 10})).distinct == 10


def test_command_line_options():
    options = {"basket": ("id",), "layout": "attributes", "bin": ("a=b=6,18", "c=4", "d=4,"), "sheet": "S", "top": 3}
    source, keywords = reading_arguments("a.xlsx", options)
    assert source == File("a.xlsx", sheet="S")
    assert keywords["layout"] == Attributes((), {"a=b": [6, 18], "c": 4, "d": [4.0]})
    assert options == {"basket": ("id",), "top": 3}
    for wrong in ({"bin": ("a=4",)}, {"layout": "attributes", "bin": ("a",)}, {"column": ("a",)}):
        with pytest.raises(FimsqlError):
            reading_arguments("a.csv", wrong)


def test_a_pivot_tables_totals_are_not_mined(tmp_path):
    path = write(tmp_path, "id,p,q,Grand Total\n1,1,,1\n2,,2,2\nGrand Total,1,2,3\n")
    found = read(path, layout="onehot", basket="id")
    assert (found.baskets, found.rows_without_basket) == ([["p"], ["q"]], 0)
    assert found.notes.count("Grand Total") == 2
    assert len(read(write(tmp_path, "id,item\nTotal,a\nTotal,b\nBP,a\n"), basket="id", item="item").baskets) == 2


def test_a_column_with_no_name_is_not_an_attribute(tmp_path):
    path = write(tmp_path, ",x\n0,a\n1,b\n")
    with pytest.raises(SourceError, match="basket=column1"):
        read(path, layout="attributes")
    assert read(path, layout="attributes", basket="column1").baskets == [["x=a"], ["x=b"]]


def test_where_does_not_respell_attributes(tmp_path):
    path = write(tmp_path, "x,y\n1.50,a\n2,b\nNA,c\n")
    assert read(path, layout="attributes", where="x < 2 OR y = 'c'").baskets == [["x=1.50", "y=a"], ["x=NA", "y=c"]]


@pytest.mark.parametrize("cells", [("{a,b}", "{b}"), ("{'a', 'b'}", "('b',)"), ('{a,""b""}', "[b]")])
def test_lists_in_other_brackets(tmp_path, cells):
    path = write(tmp_path, 'id,cart\n1,"{}"\n2,"{}"\n'.format(*cells))
    assert read(path, layout="lists", item="cart").baskets == [["a", "b"], ["b"]]


def test_a_bare_cell_among_lists_is_refused(tmp_path):
    with pytest.raises(SourceError, match="'c', which is not a well-formed list"):
        read(write(tmp_path, 'id,cart\n1,"[a, b]"\n2,c\n'), layout="lists", item="cart")


def test_spaces_between_words_are_noted(tmp_path):
    assert "delimiter=" in read(write(tmp_path, "whole milk\nbrown bread\n"), layout="baskets").notes
