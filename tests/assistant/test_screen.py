import asyncio
import os
import select
import subprocess
import sys
import termios
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from textual.events import Paste

from leastwise.progress import advance
from leastwise_assistant.opening import Opening
from leastwise_assistant.tui.app import LeastwiseApp
from support import CSV, rows_of


class Person:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def settle(self):
        await self.pilot.pause()
        await asyncio.wait_for(self.app.requests.join(), 60)
        await self.pilot.pause()

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await self.pilot.pause(0.02)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            if len(key) > 1:  # a letter only goes into the prompt
                await self.settle()

    async def say(self, *texts):
        for text in texts:
            self.app.prompt.value = text
            await self.press("enter")

    @property
    def sees(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def rows(self):
        return rows_of(self.app.conversation.study)


@asynccontextmanager
async def screen(size=(80, 24), **opening):
    app = LeastwiseApp(Opening(**opening))
    app.animation_level = "none"
    async with app.run_test(size=size) as pilot:
        person = Person(app, pilot)
        await person.until(lambda: app.query("SidePane #figures"))
        await person.settle()
        yield person


async def test_a_study_runs_from_the_first_question_to_a_warning():
    async with screen() as person:
        assert "What do you already know" in person.sees
        await person.press(*"month", "enter")
        await person.say(
            "weight (lb)", "0, 200", "1, 195", "2, 190", "3, 185", "done", "what will I weigh at month 40?"
        )
        for words in (
            "weight at 0 lb",
            "⚠ 0 lb is probably impossible",
            "⚠ Month 40 is far",
            "weight = 200 − 5 × month",
            "◆",
        ):
            assert words in person.sees


async def test_an_example_opens_from_the_first_screen_by_keyboard():
    async with screen() as person:
        await person.press("tab", "down", "down", "enter")
        assert person.rows[0] == [1950, 3217]
        assert person.app.focused is person.app.prompt


async def test_a_paste_keeps_all_its_lines():
    async with screen() as person:
        person.app.post_message(Paste("a\tb\r1\t2\r2\t5\r3\t7"))
        await person.pilot.pause()
        await person.settle()
        assert person.rows == [[1, 2], [2, 5], [3, 7]]


async def test_the_table_is_edited_in_place_and_undone():
    async with screen() as person:
        await person.say("/examples diet")
        await person.press("f2", "f2", "down", "right", "enter", *"196", "enter", "down", "delete")
        assert person.rows == [[0, 200], [1, 196], [3, 185]]
        await person.press("enter", *"oops", "enter")
        assert 'cannot read "oops"' in person.sees
        await person.press("ctrl+z", "ctrl+z")
        assert person.rows == [[0, 200], [1, 195], [2, 190], [3, 185]]


async def test_typing_while_the_table_has_the_keys_goes_to_the_prompt():
    async with screen() as person:
        await person.say("/examples diet")
        await person.press("f2", "f2", "4", "enter", *"181", "enter")
        assert person.rows == [[0, 200], [1, 195], [2, 190], [3, 185], [4, 181]]


async def test_a_long_table_is_paged():
    Path("long.csv").write_text("x,y\n" + "".join(f"{i},{7000 + i * 2 + i % 3}\n" for i in range(5000)))
    async with screen(file=Path("long.csv")) as person:
        await person.press("f2", "f2", "right_square_bracket")
        assert (person.app.query_one("DataGrid").row_count, "7,201" in person.sees) == (100, True)


@pytest.mark.parametrize("model", ["linear", "quadratic", "exponential"])
async def test_no_step_of_the_walkthrough_is_clipped_at_80_by_24(model):
    async with screen() as person:
        await person.say("/examples salesmen", f"/model {model}", "show me the steps")
        steps = person.app.screen.steps
        await person.press("right", "w")
        await person.settle()
        assert f"Why? {steps[1].why[:40]}" in person.sees
        await person.press("left")
        for number, step in enumerate(steps, 1):
            top = person.sees
            assert f"Step {number} of {len(steps)}" in top
            hidden = [row for row in step.text.splitlines() if row.strip() not in top]
            if hidden:
                assert "to scroll" in top
                person.app.screen.query_one("VerticalScroll").scroll_end(animate=False, immediate=True)
                await person.settle()
                assert all(row.strip() in person.sees for row in hidden)
            await person.press("right")
        assert person.app.focused is person.app.prompt


async def test_a_guessed_line_moves_with_the_arrow_keys():
    async with screen() as person:
        await person.say("/examples salesmen", "guess the line")
        await person.press("left")
        assert "▼ better" in person.sees
        await person.press("right")
        assert "▲ worse" in person.sees
        await person.press("enter")
        assert "E = 260.5" in " ".join(str(widget.render()) for widget in person.app.transcript.query("Static"))


async def test_saved_studies_are_reopened_from_their_list():
    async with screen() as person:
        await person.say("/examples diet", "/examples town", "my studies")
        await person.press("down", "enter")
        assert person.rows[0] == [0, 200]


async def test_the_prompt_recalls_completes_and_takes_palette_commands():
    Path("sales.csv").write_text(CSV)
    async with screen() as person:
        await person.press(*"sal", "tab", "enter", "up")
        assert (person.app.prompt.value, len(person.rows)) == ("sales.csv", 6)
        await person.press("ctrl+c", "ctrl+p", *"swap")
        await person.until(lambda: "Swap x and y" in person.sees and "Add a row" not in person.sees)
        await person.press("enter")
        await person.until(lambda: person.rows[0] != [7, 99])
        assert person.rows[0] == [99, 7]


async def test_a_name_is_never_markup():
    async with screen(size=(120, 40)) as person:
        await person.say("[bold]a[/] b", "[@click=quit]c d", "1, 2", "2, 5", "3, 7", "done", "/data")
        assert person.sees.count("[bold]a[/] b") >= 4


async def test_the_screen_survives_any_size():
    async with screen() as person:
        await person.say("/examples houses", "/compare", "/stats")
        for size in ((10, 4), (1, 1), (40, 12), (200, 60), (80, 24)):
            await person.pilot.resize_terminal(*size)
            await person.settle()
        assert "price = " in person.sees


async def test_leaving_says_how_to_come_back():
    async with screen() as person:
        await person.say("/examples diet")
        await person.pilot.press("ctrl+q")
        async with asyncio.timeout(20):
            while person.app.return_value is None:
                await asyncio.sleep(0.02)
    assert "--resume" in person.app.return_value


async def test_ctrl_c_copies_what_is_selected_in_the_prompt():
    async with screen() as person:
        await person.press(*"abc", "shift+left", "shift+left", "ctrl+c")
        assert (person.app.clipboard, person.app.prompt.value) == ("bc", "abc")


@pytest.mark.parametrize("key", ["escape", "ctrl+c"])
async def test_long_work_shows_its_progress_and_can_be_stopped(key, monkeypatch):
    def endless(*_):
        for _ in range(3000):
            advance("reading", 0.25)
            time.sleep(0.01)

    async with screen() as person:
        await person.say("/examples diet")
        monkeypatch.setattr(person.app.conversation, "_follow_change", endless)
        person.app.action_say("add 4, 181")
        await person.until(lambda: "Reading… 25%" in person.sees)
        await person.press(key)
        assert ("I stopped" in person.sees, len(person.rows)) == (True, 4)


STUCK_SCREEN = """
import os, re, time
from leastwise_assistant.opening import Opening
from leastwise_assistant.tui import app, lifeline

def stuck(*_):
    time.sleep(0.3)
    os.write(2, b"stuck now")
    {work}

app._LEAVING_SECONDS = lifeline._SILENT_SECONDS = 1
app.LeastwiseApp._begin = stuck
print(app.LeastwiseApp(Opening()).run())
"""


@pytest.mark.parametrize(
    ("work", "keys"),
    [("time.sleep(600)", b"\x11"), ("re.match('(a+)+b', 'a' * 99)", b"\x03"), ("9**9**9", b"\x1b[113;5u")],
)
def test_the_screen_is_left_and_the_terminal_restored_whatever_a_worker_does(work, keys):
    ours, theirs = os.openpty()
    settings, shown = termios.tcgetattr(theirs), bytearray()

    def wait_for(words):
        deadline = time.monotonic() + 40
        while words not in shown:
            assert select.select([ours], [], [], max(deadline - time.monotonic(), 0))[0], words
            shown.extend(os.read(ours, 2**16))

    words = [sys.executable, "-c", STUCK_SCREEN.format(work=work)]
    with subprocess.Popen(words, stdin=theirs, stdout=theirs, stderr=theirs) as program:
        try:
            wait_for(b"stuck now")
            time.sleep(0.2)
            os.write(ours, keys)
            wait_for(b"--resume")
            program.wait(20)
        finally:
            program.kill()
    assert (termios.tcgetattr(theirs), b"\x1b[?1049l" in shown) == (settings, True)
    os.close(ours)
    os.close(theirs)
