"""Practice problems on paper: a question sheet for each student, and the teacher's key."""

import csv
import io
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from playground.core.document import Document
from playground.core.messages import tr
from playground.engine.fitting import Outcome, attempt
from playground.explain.worked.paper import Paper, Part, part_label
from playground.explain.worked.views import worked_paper
from playground.lessons.marking import right_answer
from playground.lessons.narration import Narrator
from playground.lessons.practice import ProblemCode, practice_lesson
from playground.tables.cells import guarded

KEPT_WHOLE = re.compile("[1-9][0-9]{0,10}")  # a number that a spreadsheet shows as it is, and can look up


@dataclass(frozen=True, eq=False)
class QuestionSheet:
    code: ProblemCode
    student: str
    document: Document
    outcome: Outcome
    paper: Paper  # its parts are the practice questions, with no working
    answers: Sequence[tuple[str, str]]  # each question's title, and its answer

    @classmethod
    def of(cls, code: ProblemCode, student: str = "") -> "QuestionSheet":
        *questions, solution = practice_lesson(code).steps
        outcome = attempt(solution.scene.spec())
        assert outcome.fit
        narrator = Narrator(solution.scene, [outcome])
        prompts = (block for step in questions for block in narrator.paragraphs(step.prompt))
        parts = [Part(prompt, "", ()) for prompt in prompts if isinstance(prompt, tuple)]
        paper = replace(worked_paper(outcome.fit, solution.scene.probe), parts=parts, answer=())
        answers = [
            (f"{part_label(i)} {step.title}", right_answer(step.question, narrator))
            for i, step in enumerate(questions)
        ]
        return cls(code, student, solution.scene, outcome, paper, answers)


def sheets_for(model: str, students: Sequence[str]) -> list[QuestionSheet]:
    """A code opens the solution, so it is drawn at random and owes nothing to the student's number."""
    seeds = secrets.SystemRandom().sample(range(10**8, 10**9), len(students))
    return [
        QuestionSheet.of(ProblemCode(model, seed), who) for seed, who in zip(seeds, students, strict=True)
    ]


def key_text(sheets: Sequence[QuestionSheet], roster: Sequence[Sequence[str]]) -> str:
    """As CSV. The page tells namesakes apart."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    titles = [title for title, _ in sheets[0].answers]
    names = [tr("student"), *(f"{tr('student')} ({n})" for n in range(2, len(roster[0]) + 1))]
    writer.writerow([*names, tr("code"), tr("page"), *titles])
    for page, (sheet, cells) in enumerate(zip(sheets, roster, strict=True), start=1):
        student = (cell if not cell or KEPT_WHOLE.fullmatch(cell) else guarded(cell) for cell in cells)
        writer.writerow([*student, sheet.code, page, *(answer for _, answer in sheet.answers)])
    return text.getvalue()
