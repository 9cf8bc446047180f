"""What clicks and edits do to the study."""

import pytest

from leastwise.data.variable import Variable
from leastwise.formula.rows_aside import after_removal, joined_filter, split_filter
from leastwise.report.forms import every_form
from support import CSV

VARIABLES = [Variable("year"), Variable("sales")]


@pytest.fixture
def client(server):
    (started := server.guest()).say(CSV)
    return started


def rows_aside(client):
    return [row["cells"] for row in client.state["side"]["grid"]["rows"] if row["is_set_aside"]]


def test_a_row_is_left_out_and_put_back(client):
    # As statistics.linear_regression has it without the first row.
    assert "55.02 + 8.177" in client.on_rows("leave_out", row=0)
    (scene,) = client.state["side"]["plot"]["scenes"]
    assert [row for _, _, row in scene["greyed"]] == [1] and len(client.rows) == 6
    assert "This leaves out row 1, and uses the other 5." in client.say("/predict 10")
    assert "51.67 + 8.326" in client.on_rows("put_back", row=0)
    client.do("undo")
    assert rows_aside(client) == [["7", "99"]]


def test_the_same_row_stays_out_when_another_is_removed(client):
    client.on_rows("leave_out", row=3)
    client.on_rows("remove", row=0)
    assert rows_aside(client) == [["5", "98"]]
    client.on_rows("remove", row=2)
    assert rows_aside(client) == []


@pytest.mark.parametrize(
    ("rest", "whole"),
    [
        (None, "row not in (1, 1200)"),
        ("year > 2000", "year > 2000 and row not in (1, 1200)"),
        ("year < 3 or sales > 5", "(year < 3 or sales > 5) and row not in (1, 1200)"),
    ],
)
def test_rows_aside_join_any_filter(rest, whole):
    assert joined_filter(rest, {0, 1199}, VARIABLES) == whole
    assert split_filter(whole, VARIABLES).rows == {0, 1199}
    assert split_filter(after_removal(whole, [0, 5], VARIABLES), VARIABLES).rows == {1197}


@pytest.mark.parametrize(
    "where", ["year not in (1, 2)", "year < 3 or sales > 5 and row not in (1)", "not row not in (1)"]
)
def test_other_filters_list_no_rows(where):
    assert split_filter(where, VARIABLES) == (where, frozenset())


def test_a_column_called_row_is_not_taken_for_the_rows_number(server):
    (client := server.guest()).say("row,yield\n3,1\n1,2\n2,4\n7,9")
    client.on_rows("leave_out", row=0)
    assert [bool(row["estimates"]) for row in client.state["side"]["grid"]["rows"]] == [False, True, True, True]


def test_cells_are_edited_and_rows_added(client):
    client.on_rows("edit", row=1, column=1, text="1,520")
    client.on_rows("add", cells=["9", "125"])
    assert "seven" in client.on_rows("edit", row=0, column=0, text="seven!")
    assert [client.rows[row] for row in (0, 1, 6)] == [["7", "99"], ["12", "1,520"], ["9", "125"]]


def test_a_cell_of_words_takes_another_of_its_groups(server):
    (client := server.guest()).say(
        "age,wall,cost\n1,old,2\n2,new,5\n3,old,4\n4,new,9\n5,old,7", "predict cost from age and wall"
    )
    client.on_rows("edit", row=0, column=1, text="New")
    client.on_rows("add", cells=["6", "old", "8"])
    assert [row[1] for row in client.rows] == ["new", "new", "old", "new", "old", "old"]


def test_the_first_row_typed_into_the_grid_may_be_a_date(server):
    (client := server.guest()).say("day", "sales")
    client.on_rows("add", cells=["2024-03-01", "5"])
    assert client.rows == [["2024-03-01", "5"]]


def test_a_click_on_rows_that_have_moved_does_nothing(client):
    shown = client.state["side"]["layout"]
    client.do("remove", row=0, layout=shown)
    assert client.do("remove", row=0, layout=shown).startswith("409 The study had changed")
    assert len(client.rows) == 5


def test_a_tab_that_has_fallen_behind_cannot_answer_a_question_that_it_never_showed(server, client):
    other_tab = server.guest(client.key)
    client.say("delete this study")
    assert other_tab.say("yes").startswith("409 The study had changed")
    assert "Delete" in other_tab.exchange("state?") and len(other_tab.rows) == 6


def test_long_data_comes_a_page_at_a_time_and_keeps_its_stray_point(client):
    lines = [f"{i},{i % 97 + (5000 if i == 7000 else 0)}" for i in range(20_000)]
    client.upload("long.csv", "\n".join(["a,b", *lines]))
    points = client.state["side"]["plot"]["scenes"][0]["plain"]["points"]
    assert len(client.rows) == 100 and len(points) < 3000 and 7001 in [row for _, _, row in points]
    assert client.request("rows?first=19990").json()["rows"][-1]["cells"] == ["19,999", "17"]


def test_a_file_that_a_request_lacked_goes_to_that_request(client):
    assert 'No file called "new.csv"' in client.say("predict for the values in new.csv")
    assert "134.9" in client.upload("new.csv", "salesmen\n10\n11\n") and len(client.rows) == 6


@pytest.mark.parametrize("names", ["123", "ABC"])
@pytest.mark.parametrize("reply", ["a", "predict for the values in new.csv"])
def test_an_upload_of_unknowns_leaves_the_calibration_in_place(client, names, reply):
    client.upload("standards.csv", "conc,signal\n0,0.1\n2,4\n4,8.2\n6,11.9\n")
    unknowns = "sample,signal\n" + "".join(f"{name},6.05\n" for name in names)
    assert "estimate conc for each row" in client.upload("new.csv", unknowns)
    assert client.say(reply).count(">3<") >= 3 and len(client.rows) == 4


def test_an_upload_that_could_be_unknowns_can_still_start_a_study(client):
    client.upload("next.csv", "salesmen,cost\n1,5\n2,7\n3,10\n")
    assert "Starting a new study" in client.say("b") and len(client.rows) == 3


def test_brief_working_is_typeset(client):
    assert "<mfrac>" in client.say("what is the standard error of the slope?", "how?")


def test_everything_on_the_download_menu_downloads(client):
    client.say("/predict 10")
    for form in every_form():
        client.do("export", name=form.name, content=form.content)
        name, content = client.downloaded()
        assert name.startswith(form.name.partition(".")[0]) and len(content) > 50, form


def test_a_plot_that_the_pane_shows_is_not_repeated_in_the_conversation(client):
    def plots(text):
        client.say(text)
        return sum("plot" in part for block in client.last["blocks"] for part in block["parts"])

    assert (plots("/residuals"), client.last["pane"]) == (0, "residuals")
    client.say("guess the line")
    assert plots("y = 8x + 50") == 1


def test_the_game_lasts_through_guesses_and_gives_way_to_an_answer(client):
    client.say("guess the line", "y = 8x + 50", "what is a residual?")
    assert client.state["side"]["game"]
    client.say("predict at 10")
    assert not client.state["side"]["game"]
