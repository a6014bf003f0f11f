import io

import openpyxl
import pandas as pd
import pytest

from cvcore.errors import InputError
from tests.tables.saving import read, workbook

HEADER = "name,height,weight,team\n"
ROWS = "Ann,1.62,55,red\nBob,1.8,81,blue\nCy,1.75,70,red\nDee,1.58,49,blue\nEd,1.91,95,red\n"
CLEAN = pd.read_csv(io.StringIO(HEADER + ROWS))


def said(table):
    return " ".join(table.notes)


def test_a_clean_file_needs_no_notes():
    table = read(HEADER + ROWS + "\n\n")
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert table.notes == ()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Players\n\n" + HEADER + ROWS, "1 row above the table (row 1)"),
        ("Players,,,\nExported:,2024-03-01,,\n,,,\n" + HEADER + ROWS, "2 rows above"),
        ("Exported by,Kim,on,2024-03-01\n\n" + HEADER + ROWS, "1 row above"),
        ("# made by a scale, in Leeds\n# version 2\n" + HEADER + ROWS, "2 rows above"),
        ("Who,Body,,Club\n" + HEADER + ROWS, "1 row above"),
        ("Who,Body,Body,Club\n" + HEADER + ROWS, "1 row above"),
        ("name,Body,,team\n,height,weight,\n" + ROWS, "1 row above"),
        (HEADER + ",m,kg,\n" + ROWS, "1 row of units"),
        (HEADER + "(text),(m),(kg),(colour)\n" + ROWS, "1 row of units"),
        (HEADER + ",-,-,\n" + ROWS, "1 row of units"),
        (HEADER + "Your name,How tall are you?,What do you weigh?,Your side\n" + ROWS, "1 row of units"),
        (HEADER + ROWS.replace("Cy", HEADER + "Cy"), "1 row repeating the header (row 4)"),
        (HEADER + ROWS.replace("Cy", "# second day\nCy"), "1 comment line (row 4)"),
        (HEADER + ROWS.replace("Cy", "\n,,,\n  \nCy"), "3 empty rows (rows 4, 5 and 6)"),
        (HEADER + ROWS + "\nFigures are provisional\nAsk Kim\n", "2 rows of notes below"),
        (HEADER + ROWS + "Source: club records,,,\n", "1 row of notes below"),
        (HEADER + ROWS + "(5 rows affected)\n", "1 row of notes below"),
        ("```csv\n" + HEADER + ROWS + "```\n", "1 row of notes below"),
        (HEADER + ROWS + "Total,8.66,350,\n", "1 row at the bottom (row 7) as totals"),
        (HEADER + ROWS + "Team total,1.73,350,both\n", "as totals"),
        (HEADER + ROWS + ",8.66,350,\n", "as totals"),
        (HEADER + ROWS + "\nTotal,,350,\nAverage,1.73,70,\n", "2 rows at the bottom"),
        (HEADER + ROWS.replace("Cy", "Smith, Flo,1.7,60,red\nCy"), "1 row with more values"),
        (HEADER.replace("\n", ",remarks\n") + ROWS, "“remarks”: left out, having no values"),
        ("# " + (HEADER + ROWS).replace(",", " "), ""),
        ("".join(f"|{line.replace(',', ' | ')}|\n" for line in (HEADER + "-,-,-,-\n" + ROWS).split()), ""),
    ],
)
def test_what_surrounds_the_data_is_left_out_and_counted(text, note):
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert note in said(table)


@pytest.mark.parametrize(
    ("text", "names", "height"),
    [
        ("country,2019,2020\nPeru,5,3\nChad,7,1\nFiji,2,9\n", ["country", "2019", "2020"], 3),
        ("country,2020,2019\nPeru,5,3\nChad,7,1\nFiji,2,9\n", ["country", "2020", "2019"], 3),
        ("shop,Jan-23,Feb-23\nA,5,3\nB,7,1\nC,2,9\n", ["shop", "Jan-23", "Feb-23"], 3),
        ("A,1/2/23,5/2/23\nB,2/2/23,6/2/23\nC,3/2/23,\n", ["Column 1", "Column 2", "Column 3"], 3),
        (",a,b\nAnn,,\nBob,1,2\nCy,5,3\n", ["Row name", "a", "b"], 3),
        ("town | team\n-----+-----\nRome | red\nOslo | red\n", ["town", "team"], 2),
        ("who;mass\n" + "Lee,A;1,5 kg\nRoy,B;2,5 kg\n" * 9, ["who", "mass"], 18),
        ("id\tpoint\n" + "a\t[1, 2, 3]\nb\t[4, 5, 6]\n" * 9, ["id", "point"], 18),
        ("0,1,2\n5.1,3.5,0\n4.9,3.0,1\n4.7,3.2,0\n", ["0", "1", "2"], 3),
        (",0,1\n0,5.1,3.5\n1,4.9,3.0\n2,4.7,3.2\n", ["Row name", "0", "1"], 3),
        ("400,410,420,label\n.5,.3,.9,1\n.2,.1,.8,0\n.6,.4,.3,1\n", ["400", "410", "420", "label"], 3),
        ("x,1\n5,3\n7,1\n2,9\n", ["x", "1"], 3),
        ("x,x, x,x (2),,y\n1,2,3,4,5,6\n6,4,5,3,2,1\n", ["x", "x (3)", "x (4)", "x (2)", "Column 5", "y"], 2),
        ('"x" "y"\n"a" 1.5 2\n"b" 2.5 7\n"c" 0.5 3\n', ["Row name", "x", "y"], 3),
        ("colour,size\nred,big\nblue,small\nred,small\n", ["colour", "size"], 3),
        ("Survey\n\ncolour,size\nred,big\nblue,small\nred,small\n", ["colour", "size"], 3),
        ("Survey\ncolour,size\n\nred,big\nblue,small\ngreen,tiny\n", ["colour", "size"], 3),
        ("red,big\nblue,small\nred,small\nblue,big\n", ["Column 1", "Column 2"], 4),
        ("1,2,3\n4,5,6\n7,8,9\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("?,a,2\n4,b,6\n7,a,9\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("a,b\nx,unknown\ny,3\nz,4\nw,5\nv,8\n", ["a", "b"], 5),
        ("a,b,c\nunknown,unknown,x\n1,2,y\n3,4,x\n5,6,y\n", ["a", "b", "c"], 4),
        ("Made by,Kim\nkind,n\n" + "a,1\nb,2\na,4\n" * 4, ["kind", "n"], 12),
        ("length,spam\n5,spam\n7,ham\n9,spam\n", ["length", "spam"], 3),
        ('"a,b"\n"1,""x, y"""\n"3,z"\n', ["a", "b"], 2),
        ('a,b\n"say \\"hi\\", ok",1\nx,2\n', ["a", "b"], 2),
        ("x,y\n" + "1,a\n2,b\n3,a\n" * 3 + "\nk,v,w\nfoo,1,2\n", ["x", "y"], 9),
        ("a,b\n1,2\n", ["a", "b"], 1),
        ("price\n1,5\n2,25\n3\n", ["price"], 3),
        ("name\nAnn Lee\nBob Ray\nCy\n", ["name"], 3),
        ("name,score\nAnn,1\nBob,2\nCy,4\nDee,\n", ["name", "score"], 4),
        ("colour,n,m\n#f00,1,2\nred,2,3\nblue,4,1\nteal,5,5\n", ["colour", "n", "m"], 4),
        ("#,n\n1,5\n2,3\n", ["#", "n"], 2),
        ("home town  age\nNew York   31\nRome       45\nLa Paz     28\n", ["home town", "age"], 3),
        ("tags,n\na;b,1\nc;d,2\ne;f,4\n", ["tags", "n"], 3),
        ("text,label\nit was very good,1\nit was very bad,0\nnot good at all,0\n", ["text", "label"], 3),
    ],
)
def test_names_and_rows(text, names, height):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, height)


@pytest.mark.parametrize("copies", [1, 100])
def test_a_quote_that_is_never_closed_swallows_no_rows(copies):
    frame = read(HEADER + ROWS * copies + 'Al,1.5,60,"big\n' + ROWS + 'Jo,1.5,60,"red"\n').frame
    assert len(frame) == 5 * copies + 7
    assert frame["team"][5 * copies] == '"big'


def test_faults_far_down_a_file_are_found():
    table = read(HEADER + ROWS * 100 + 'Al,1.5\n"Jo\nJo",1.5,60,red\n' + ROWS + "End of report\n")
    assert len(table.frame) == 507
    assert table.frame["name"][501] == "Jo\nJo"
    assert "Too few values in 1 row (row 502)" in said(table)


def test_unquoted_decimal_commas_between_commas_are_refused():
    with pytest.raises(InputError, match="Put quotes around"):
        read(HEADER + ROWS.replace(".", ","))


def test_a_firm_called_total_is_data_and_the_choice_is_offered():
    table = read(HEADER + ROWS + "Total,1.66,62,blue\n")
    (question,) = table.questions
    assert len(table.frame) == 6
    assert len(read(HEADER + ROWS + "Total,1.66,62,blue\n", **question.answered({}, "Totals: leave out")).frame) == 5


@pytest.mark.parametrize(
    "block",
    [
        "\nMean,5.5\nSD,3.0\nN,10\n",
        "\nSummary,\nMin,1\nMax,10\n",
        "\nSamples taken,10\nFailed,0\n",
        "Mean,5.5\nStd. dev.,3.0\nMin,1\nMax,10\nCount,10\n",
    ],
)
def test_a_summary_below_a_narrow_table_is_left_out(block):
    table = read("dose,effect\n" + "".join(f"{n * n},{n}\n" for n in range(1, 11)) + block)
    assert table.frame["effect"].tolist() == list(range(1, 11))
    assert [question.option for question in table.questions] == ["totals_row"]


def test_rows_after_a_gap_are_still_data():
    assert len(read("name,score\nAnn,1\nBob,2\nCy,4\nDee,3\nEd,8\n\nFlo,2\nGus,7\n").frame) == 7
    assert not read("name,score\nAnn,1\nBob,2\nCy,4\nMax,3\n").questions


def test_commas_that_could_all_be_decimal_marks_raise_a_question():
    text = "505,31 red\n41,95 blue\n-184,6 red\n"
    table = read(text)
    assert table.frame.iloc[:, 0].tolist() == [505.31, 41.95, -184.6]
    assert read(text, **table.questions[0].answered({}, "Commas")).frame.iloc[:, 0].tolist() == [505, 41, -184]
    assert read("id,term of loan\n1,36 months long\n2,60 months long\n").reading.separator == ","


def test_layout_overrides():
    assert len(read(HEADER + ROWS, header_row=0).frame) == 6
    assert list(read(HEADER + ROWS, header_row=2).frame) == ["Ann", "1.62", "55", "red"]
    assert read((HEADER + ROWS).replace(",", ":"), separator=":").frame.equals(CLEAN)
    assert len(read(HEADER + ROWS + "Total,8.66,350,\n", totals_row="keep").frame) == 6
    assert read(HEADER + ROWS).key != read(HEADER + ROWS, header_row=0).key


def test_sheets():
    content = workbook({"About": [["Hello"]], "Data": [["x", "y"], [1, 2], [3, 5]], "Old": [["z"], [1]]})
    assert read(content).reading.sheet == "Data"
    assert read(content).reading.sheets == ("About", "Data", "Old")
    assert list(read(content, sheet="Old").frame) == ["z"]


def test_a_merged_cell_holds_for_all_its_rows():
    book = openpyxl.Workbook()
    for row in [["Title"], ["site", "x"], ["a", 1], [None, 2], ["b", 4], [None, 9]]:
        book.active.append(row)
    for cells in ("A1:B1", "A3:A4", "A5:A6"):
        book.active.merge_cells(cells)
    book.save(buffer := io.BytesIO())
    assert read(buffer.getvalue()).frame["site"].tolist() == ["a", "a", "b", "b"]


def test_subtotals_are_left_out_if_they_add_up():
    text = "region,sales\nN,10\nN,20\nN Total,{}\nS,5\nS,8\nS Total,13\nGrand Total,43\n"
    table = read(text.format(30))
    assert table.frame["sales"].tolist() == [10, 20, 5, 8]
    assert table.notes == ("Left out 3 rows (rows 4, 7 and 8) as totals.",)
    assert len(read(text.format(30), totals_row="keep").frame) == len(read(text.format(31)).frame) == 7


def test_a_list_of_definitions_as_long_as_the_data_is_not_the_data():
    definitions = [["name", "meaning"]] + [[f"v{row}", "what it is"] for row in range(12)]
    data = [["a", "b", "c"]] + [[row, row * row % 7, row % 2] for row in range(8)]
    assert read(workbook({"About": definitions, "Data": data})).reading.sheet == "Data"


def test_one_rare_label_with_a_space_does_not_lose_its_row():
    towns = ["Bern"] * 150 + ["New York"] + ["Oslo"] * 150
    content = "n  town  size\n" + "".join(f"{n}  {town}  1.5\n" for n, town in enumerate(towns))
    assert read(content.encode()).frame["town"].tolist() == towns


def test_no_break_spaces_in_numbers_do_not_count_as_columns():
    content = "n  amount  size\n" + "10  1\u00a0234.5  1.5\n" * 4 + "10  5  1.5\n" + "10  234.125  1.5\n" * 2
    assert read(content.encode()).frame["amount"].tolist() == [1234.5] * 4 + [5, 234.125, 234.125]


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("n_rows", [12, 3000])
@pytest.mark.parametrize("n_comments", [40, 250, 2000])
def test_a_long_block_of_comments_on_top(n_comments, n_rows, separator):
    frame = pd.DataFrame({"depth": range(n_rows), "flow": [n / 4 for n in range(n_rows)], "site": "upper"})
    comments = "".join(f"# note {n}: gauge, as installed\n" for n in range(n_comments))
    table = read(comments + frame.to_csv(index=False, sep=separator))
    pd.testing.assert_frame_equal(table.frame, frame)
    assert f"{n_comments:,} rows above the table" in table.notes[0]


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("# gauge as installed\ndepth flow site\n", ["depth", "flow", "site"]),
        ("# gauge as installed\n# depth flow site\n", ["depth", "flow", "site"]),
        ("# depth flow site\n# (m) (l/s) -\n", ["depth", "flow", "site"]),
        ("# depth flow site\n# ----- ---- ----\n", ["depth", "flow", "site"]),
        ("# the gauge as it was installed\n", ["Column 1", "Column 2", "Column 3"]),
    ],
)
def test_a_comment_above_columns_separated_by_spaces(top, names):
    frame = read(top + "".join(f"{n} {n / 4} upper\n" for n in range(20))).frame
    assert (list(frame), len(frame)) == (names, 20)


def test_numbered_columns_are_a_header_though_one_name_is_also_a_label():
    rows = [",".join([*(str((row * place) % 7 / 4) for place in range(8)), "abc"[row % 3], "1.5"]) for row in range(30)]
    assert list(read("\n".join(["0,1,2,3,4,5,6,7,c,y", *rows])).frame) == [*"01234567cy"]


@pytest.mark.parametrize(
    "types", ["continuous,continuous,discrete\n,meta,class", "c,c,d\n,,class", "int64,float64,str"]
)
def test_rows_of_types_and_roles_are_not_data(types):
    table = read(f"a,b,kind\n{types}\n" + "".join(f"{n},{n / 4},{'xy'[n % 2]}\n" for n in range(20)))
    assert table.frame.a.tolist() == list(range(20)) and set(table.frame.kind) == {"x", "y"}


def test_a_name_above_durations_shows_the_header():
    rows = "".join(f"{day} days 07:59:{day + 10},{'xy'[day % 2]}\n" for day in range(12))
    assert list(read("wait,y\n" + rows).frame) == ["wait", "y"]


def test_a_column_named_after_one_of_its_labels_keeps_the_header_beside_sentences():
    rows = "".join(f"see you at {hour},{['ham', 'spam'][hour % 2]}\n" for hour in range(12))
    assert list(read("message,spam\n" + rows).frame) == ["message", "spam"]
    assert len(read(rows).frame) == 12
