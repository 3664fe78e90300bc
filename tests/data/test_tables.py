import numpy as np
import pytest

from hvgui.base.errors import InputError
from hvgui.data import read_table, table_from_array

CLEAN = "length,mass\n3.6,1079\n-1.85,54\n3.333,74.5\n"
VALUES = [[3.6, 1079], [-1.85, 54], [3.333, 74.5]]
SAME_TABLE = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": "  length   mass\n   3.6  1079\n -1.85    54\n 3.333  74.5\n",
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "title rows": "Trial 3, October\n# a comment\n\n" + CLEAN,
    "units under the header": CLEAN.replace("mass\n", "mass\n(mm),(g)\n"),
    "empty rows and columns": CLEAN.replace("\n", ",,\n,,,\n"),
    "unicode minus and thousands": CLEAN.replace("-", "−").replace("1079", '"1,079"'),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "index without a name": ",length,mass\n0,3.6,1079\n1,-1.85,54\n2,3.333,74.5\n",
    "R's row labels": '"length" "mass"\n"1" 3.6 1079\n"2" -1.85 54\n"3" 3.333 74.5\n',
    "text columns": 'who,length,mass\n"A, b",3.6,1079\nc,-1.85,54\nd,3.333,74.5\n',
    "commented header": "# " + CLEAN,
}


@pytest.fixture
def read(tmp_path):
    def written(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path)

    return written


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_the_same_table_however_it_was_saved(read, text):
    table = read(text)
    assert table.first_columns(2) == ("length", "mass")
    assert table.complete_rows(["length", "mass"])[0].tolist() == VALUES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(read, encoding):
    assert read(CLEAN.replace("mass", "Größe").encode(encoding)).columns == ("length", "Größe")


def test_no_header_loses_no_row(read):
    assert read(CLEAN.split("\n", 1)[1]).values.tolist() == VALUES


def test_one_column_with_decimal_commas(read):
    assert read("length\n3,6\n4\n-1,85\n").values.tolist() == [[3.6], [4], [-1.85]]


def test_blanks_drop_a_row_only_in_a_chosen_column(read):
    table = read("a,b,c\n1.5,,7\n2.5,NA,8\n3.5,4,\n")
    assert [len(table.complete_rows(chosen)[0]) for chosen in (["a"], ["a", "c"], ["a", "b"])] == [
        3,
        2,
        1,
    ]


def test_a_first_column_that_counts_the_rows_is_an_index(read):
    table = read("trial,rt\n" + "".join(f"{at + 1},{at * at}\n" for at in range(9)))
    assert table.first_columns(2) == ("rt",)
    assert table.find(" TRIAL ") == "trial"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "is empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a text file"),
        ("name,colour\nada,red\n", "no rows of numbers"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "Line 4 .* 3 cells"),
        ("a,b\n1,2\n3,4\n5,oops\n7,8\n9,1\n", "'oops' on line 4"),
        ("a,b\noops,2\n3,4\n5,6\n7,8\n9,1\n", "'oops' on line 2"),
        ("a;b\n1,234;5\n2,345;6\n", "may be 1234 or 1.234"),
        ("a;b\n1,5;5\n2.5;6\n", "mixes decimal"),
        ("3,6\n4,25\n1,8\n", "one column .* or two"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(content)


def test_a_bad_cell_in_a_later_column_troubles_only_that_column(read):
    table = read("a,b,c\n2,3,4\n5,6,oops\n8,9,1\n2,4,6\n")
    assert table.first_columns(2) == ("a", "b")
    with pytest.raises(InputError, match="'oops' on line 3"):
        table.find("c")


def test_random_tables_survive_any_dialect(read):
    random = np.random.default_rng(0)
    for _ in range(60):
        separator, decimal = [(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", ".")][
            random.integers(5)
        ]
        values = random.normal(
            size=(random.integers(2, 9), random.integers(1, 5))
        ) * 10.0 ** random.integers(-8, 9)
        rows = [[f"v{at}" for at in range(values.shape[1])]]
        rows += [[repr(value).replace(".", decimal) for value in row] for row in values.tolist()]
        assert read("\n".join(map(separator.join, rows))).values.tolist() == values.tolist()


def test_a_table_is_known_by_its_content():
    array = np.arange(6.0).reshape(3, 2)
    table = table_from_array(array)
    array[0, 0] = 9
    assert table == table_from_array(np.arange(6).reshape(3, 2)) != table_from_array(array)
