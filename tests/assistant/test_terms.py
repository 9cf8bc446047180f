"""Groups, terms, filters, weights and computed columns, in words."""

import pytest

from leastwise_assistant import grid
from leastwise_assistant.commands.terms import CompareSlopes
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.saving import Store
from leastwise_assistant.view import view_of
from support import contents, play, rows_of, said, talk

OVENS = "oven,heat,hours,shelf,loss\n" + "".join(
    f"{oven},{heat},{hours},{heat % 3 + 1},{loss}\n"
    for oven, rows in {
        "Brick": [(1, 4, 12.1), (2, 3, 13.9), (3, 6, 16.2), (4, 5, 17.8), (5, 9, 20.3), (6, 2, 21.9)],
        "Steel": [(1, 4, 6.1), (2, 7, 7.2), (3, 3, 7.9), (4, 6, 9.1), (5, 8, 9.8), (6, 1, 11.2)],
    }.items()
    for heat, hours, loss in rows
)


@pytest.fixture
def ovens(conversation):
    talk(conversation, OVENS, "predict loss from heat")
    return conversation


@pytest.mark.parametrize(
    ("said", "formula"),
    [
        ("give each oven its own line", "loss ~ heat + oven + heat:oven"),
        ("break it down by oven", "loss ~ heat + oven + heat:oven"),
        ("treat shelf as a category", "loss ~ heat + factor(shelf)"),
        ("add the interaction of heat and hours", "loss ~ heat + hours + heat:hours"),
        ("include hours squared", "loss ~ heat + hours + I(hours^2)"),
        ("use the square root of heat", "loss ~ sqrt(heat)"),
        ("predict log loss from heat and hours", "log(loss) ~ heat + hours"),
        ("please fit loss = p + q/heat + r hours, thanks", "loss = p + q/heat + r hours"),
        ("loss ~ heat * oven - 1", "loss ~ heat * oven - 1"),
    ],
)
def test_words_come_down_to_a_formula(ovens, said, formula):
    talk(ovens, said)
    assert ovens.study.model.formula == formula


@pytest.mark.parametrize(
    ("said", "where", "rows"),
    [
        ("only the steel ovens", "oven = Steel", 6),
        ("everything except Brick", "oven != Brick", 6),
        ("keep the rows where hours is at least 5", "hours >= 5", 6),
        ("heat from 2 to 5 only", "heat >= 2 and heat <= 5", 8),
        ("just shelf 1 or 2", "shelf in (1, 2)", 8),
        ("use only the last 5 rows", "8 <= row <= 12", 5),
    ],
)
def test_a_filter_deletes_nothing_and_can_be_lifted(ovens, said, where, rows):
    before = rows_of(ovens.study)
    talk(ovens, said)
    assert (ovens.study.where, ovens.study.dataset().n, rows_of(ovens.study)) == (where, rows, before)
    talk(ovens, "use all the rows")
    assert ovens.study.dataset().n == 12


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("do the slopes differ by oven?", "The slopes differ between the groups of oven"),
        ("would adding hours help?", "without hours"),
        ("mean loss for each oven", "Brick 6 17.03"),
        ("what does heat 4 give for Steel?", "puts loss at 9.043"),
    ],
)
def test_a_question_about_another_model_changes_nothing(ovens, asked, answer):
    before = contents(ovens.study), ovens.study.where
    assert answer in talk(ovens, asked)
    assert (contents(ovens.study), ovens.study.where) == before


def test_a_study_with_groups(ovens):
    play(
        ovens,
        """
> a separate line for each oven
oven = Brick: loss = 10.053 + 1.9943 × heat
> predict at heat 4 for steel
At heat 4 and oven = Steel, the model puts loss at 9.04
! Brick
> what about heat 2?
oven = Steel
> when does loss reach 13?
for oven = Brick
for oven = Steel
> also use hours
> which predictor matters most?
oven adds the most
> only Brick
I have taken it out of the model
> only hours above 2
oven = Brick and hours > 2
> only Steel
hours > 2 and oven = Steel
""",
    )


def test_weights_stay_with_a_new_shape_until_they_are_taken_off(ovens):
    play(
        ovens,
        """
> weight it by one over x squared
weighted by 1/x^2
> try a quadratic
weighted quadratic
> use hours as weights
weighted by hours
> weight by luck
found neither
> remove the weights
Every row counts equally
""",
    )


def test_readings_of_one_unknown_are_solved_together_and_several_unknowns_apart(conversation):
    talk(conversation, "conc,signal\n1,10.3\n2,19.8\n3,30.1\n4,40.4\n5,49.7", "done")
    assert "The 3 readings average 25" in talk(conversation, "the sample gave 24, 25 and 26. What conc is that?")
    assert "average 25" not in talk(conversation, "the samples gave signal 24, 25 and 26. What conc is each?")


def test_a_computed_column_follows_its_sources_and_their_names(ovens):
    talk(ovens, "rate = loss / hours", "predict rate from heat", "rename hours to time", "predict loss from time")
    talk(ovens, "change the time in row 1 to 2", "predict rate from heat")
    assert (ovens.study.computed, rows_of(ovens.study)[0]) == (("rate = loss / time",), [1, 6.05])


def test_replicates_are_averaged_or_stacked_and_units_converted(conversation):
    table = "temperature (°F),run1,run2\n32,1,2\n50,4,4\n212,6,9"
    talk(conversation, table, "use the average of run1 and run2", "convert temperature to °C")
    assert rows_of(conversation.study) == [[0, 1.5], [10, 4], [100, 7.5]]
    talk(conversation, "/new", table, "stack run1 and run2")
    assert rows_of(conversation.study) == [[32, 1], [32, 2], [50, 4], [50, 4], [212, 6], [212, 9]]


def test_pasted_rows_can_bring_a_new_level(ovens):
    talk(ovens, "control for oven", "oven,heat,hours,shelf,loss\nclay,2,3,1,30\nsteel,7,3,1,12")
    oven = ovens.study.columns[0]
    assert [oven.variable.levels[int(code)] for code in oven.values()[-3:]] == ["Steel", "clay", "Steel"]


def test_everything_is_saved_and_reopens_to_the_same_fit(ovens):
    talk(ovens, "rate = loss / hours", "a line for each oven", "weight by 1/x", "only hours above 1")
    said = talk(ovens, "when does loss reach 13 for Brick?")
    store = Store()
    reopened = Conversation(study=store.open(store.entries()[0].folder_name))
    kept = [(contents(study), study.where, study.computed, study.asked) for study in (reopened.study, ovens.study)]
    assert kept[0] == kept[1]
    assert talk(reopened, "when does loss reach 13 for Brick?")[:60] == said[:60]


def test_slash_commands_filter_weight_compute_and_fit_an_equation(ovens):
    talk(ovens, "/compute ratio = loss / heat", "/equation loss = a + b/heat", "/weights 1/heat", "/where hours > 2")
    study = ovens.study
    assert (study.computed, study.where) == (("ratio = loss / heat",), "hours > 2")
    assert (study.model.formula, study.model.weights) == ("loss = a + b/heat", "1/heat")


def test_a_filter_stays_in_sight(ovens):
    talk(ovens, "only rows where hours > 2")
    assert "only the 9 rows where hours > 2" in talk(ovens, "remove row 1")
    assert view_of(ovens.hear("show the fit"), ovens).figures.endswith("9 points where hours > 2")
    rows = grid.rows_of(ovens.study, ovens.study.analysis(), range(11), ovens.study.chosen)
    assert [row.number for row in rows if row.is_set_aside] == [5, 11]


def test_money_is_shown_to_the_true_cent(conversation):
    answer = talk(conversation, "day,cost ($)\n1,135.82\n2,402.23\n3,668.64", "done")
    assert "$266.41" in answer
    assert "$269.03" in talk(conversation, "at 1.5")


def test_the_effect_of_one_category_can_depend_on_another(ovens):
    # R: anova(lm(loss ~ oven + factor(shelf)), lm(loss ~ oven * factor(shelf)))
    talk(ovens, "loss ~ factor(shelf) + oven")
    wanted = "the effect of shelf depends on oven (p = 0.901; F = 0.1055 with 2 and 6"
    assert wanted in said(ovens.perform([CompareSlopes(0)]))
    talk(ovens, "loss ~ heat + factor(shelf) + oven")
    assert "the effect of shelf depends on oven" in said(ovens.perform([CompareSlopes(0, effect_of=3)]))
