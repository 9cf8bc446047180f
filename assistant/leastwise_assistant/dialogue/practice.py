"""The quiz, fresh problems, and worksheets for a class."""

from dataclasses import replace

from leastwise.figures.finding import Answer, Outcome, find
from leastwise.figures.practice_problems import fresh_seed, problems
from leastwise.figures.quiz import BY_HAND, judge, questions
from leastwise.figures.registry import When
from leastwise.figures.request import Request
from leastwise.figures.source import cannot
from leastwise.problems import LeastwiseError
from leastwise.render.figures.asking import hint, question
from leastwise.render.figures.teller import Teller
from leastwise.render.figures.telling import told
from leastwise.render.figures.values import value_text
from leastwise_assistant import commands
from leastwise_assistant.commands import Context
from leastwise_assistant.commands.figures import ExportWorksheets, QuizOn, SetProblem
from leastwise_assistant.dialogue.editing import rows_table
from leastwise_assistant.dialogue.figures import present_source, remember
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.homework import Asking, QuizState
from leastwise_assistant.study import Study
from leastwise_prompts import listing, say

_MOST_ROWS = 30
_TRIES = 3


def _in_hand(turn: Turn, quiz: QuizState) -> tuple[Answer, Teller]:
    answer = find(quiz.requests[quiz.place], present_source(turn))[0]
    return answer, Teller(answer.source, turn.study.lettering)


def stop_an_impossible_quiz(turn: Turn) -> None:
    """A change of model or rows can leave its question with no answer, as a cubic has no slope."""
    try:
        if turn.context.homework.quiz:
            quiz_question(turn)
    except LeastwiseError:
        remember(turn, quiz=None)
        turn.say("quiz.stopped")


def quiz_question(turn: Turn) -> str:
    quiz = turn.context.homework.quiz
    assert quiz is not None
    return question(*_in_hand(turn, quiz))


@handler
def quiz_on(turn: Turn, command: QuizOn) -> None:
    study, known = turn.study, turn.context.homework.known_in(turn.study)
    if not (study.size or known):
        turn.do(SetProblem(command.requests))
        return
    source = present_source(turn)
    is_by_hand = study.size <= _MOST_ROWS and all(v.kind in ("number", "month") for v in source.x_variables)
    if not (known or is_by_hand):
        raise cannot("no_quiz", most=_MOST_ROWS)
    usual = BY_HAND if When.LINE in source.model_holds and not known else (Request("equation"),)
    asked = questions(command.requests or usual, source)
    if known:
        turn.say("quiz.start_known")
    else:
        turn.show(
            "table", turn.words("quiz.start", n=study.dataset().n), rows_table(study, range(study.size), abridge=False)
        )
    remember(turn, quiz=QuizState(asked))
    turn.note(begun_rows=(), entering=False, guessing=False)


@handler
def quiz(turn: Turn, command: commands.Quiz) -> None:
    state = turn.context.homework.quiz
    if command.move == "stop":
        remember(turn, quiz=None)
        turn.say("quiz.stopped")
        return
    if command.move == "start" or state is None:
        turn.do(QuizOn(()))
        return
    answer, teller = _in_hand(turn, state)
    if command.move == "hint":
        turn.show("text", hint(answer, teller))
        return
    verdict = "skipped" if command.move == "skip" else judge(answer, command.answer)
    if verdict not in ("right", "skipped"):
        turn.show("text", teller.voice.say(f"dialogue.quiz.slips.{verdict}", hint=hint(answer, teller)))
        if state.tries + 1 < _TRIES:
            remember(turn, quiz=replace(state, tries=state.tries + 1))
            return
    turn.say("quiz.right" if verdict == "right" else "quiz.told", value=value_text(answer, answer.first))
    _move_on(turn, state)


def _move_on(turn: Turn, state: QuizState) -> None:
    homework = turn.context.homework
    just_asked = Asking(state.requests[state.place : state.place + 1], turn.study, homework.known_in(turn.study))
    is_over = state.place + 1 == len(state.requests)
    remember(turn, last=just_asked, explained=(), quiz=None if is_over else QuizState(state.requests, state.place + 1))
    if is_over and {"slope", "intercept"} <= {request.figure for request in state.requests}:
        line = Request("equation")
        equation = told([Outcome(line, find(line, present_source(turn)))], turn.study.lettering)[0]
        turn.show("text", turn.words("quiz.end"), equation)
    elif is_over:
        turn.say("quiz.finished")


@handler
def set_problem(turn: Turn, command: SetProblem) -> None:
    problem = next(problems(fresh_seed() if command.seed is None else command.seed))
    if turn.study.size:
        turn.say("quiz.old_study_kept")
    lettering = turn.study.lettering
    turn.study, turn.context = (
        Study((problem.x, problem.y), unnamed=(), title=problem.title, lettering=lettering),
        Context(),
    )
    turn.show("text", problem.story)
    turn.do(QuizOn(tuple(map(problem.completed, command.requests))))


@handler
def export_worksheets(turn: Turn, command: ExportWorksheets) -> None:
    from leastwise.report.worksheets import worksheet_files

    seed = fresh_seed() if command.seed is None else command.seed
    name = command.path.text if command.path else say("practice.worksheet.file")
    files = worksheet_files(name, command.count, seed, command.requests, turn.study.lettering)
    try:
        places = turn.files.write(files, command.replace, list(map(str, turn.study.sources)))
    except LeastwiseError as problem:
        if problem.reason != "file_exists":
            raise
        again = replace(command, seed=seed, replace=True)
        turn.do(commands.Confirm((again,), commands.Tell("replace_file", problem.facts)))
    else:
        turn.say("quiz.worksheets", paths=listing(places), seed=seed)
