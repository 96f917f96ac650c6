"""Sheets and solutions as Word documents, with equations that Word can edit."""

from stepmark.course.key import Cover, Key
from stepmark.phrases import phrases
from stepmark.progress import Progress
from stepmark.writers.exports import Written
from stepmark.writers.exports.editable import NOTES, documents, pictures
from stepmark.writers.exports.word import Word
from stepmark.writers.views.sheet import Header, QuestionView, SheetView
from stepmark.writers.views.solution import SolutionView, WorkedStep
from stepmark.writers.zips import Files


def write(key: Key, progress: Progress) -> Written:
    return Written(_files(key, progress), NOTES)


def _files(key: Key, progress: Progress) -> Files:
    for path, _, view in documents(key, progress):
        word = Word(view.header)
        if isinstance(view, SheetView):
            _sheet(word, view)
        else:
            _solution(word, view)
        yield f"{path}.docx", word.saved()


def _sheet(word: Word, sheet: SheetView) -> None:
    say = phrases("sheet", sheet.header.language)
    _masthead(word, sheet.header)
    if sheet.cover:
        _cover(word, sheet, sheet.cover)
    elif sheet.rule:
        word.plain(sheet.rule, "Aside")
    for question in sheet.questions:
        _statement(word, question)
        for blank in question.blanks:
            word.prose(blank.part, "Heading2")
            word.labelled(blank.label, blank.ask, f"[{blank.marks}]")
            word.prose(blank.note, "Note")
            word.prose(blank.hint and f"*{say['hint']}* {blank.hint}", "Note")
            options = [f"○\xa0{option.letter}\xa0{option.text}" for option in blank.options]
            if not options:
                symbol = f"${blank.symbol} =$" if blank.symbol else ""
                word.answer_line(symbol)
                continue
            for option in options[:-1]:
                word.prose(option, "Step")
            word.prose(options[-1], "Last")


def _cover(word: Word, sheet: SheetView, cover: Cover) -> None:
    say = phrases("sheet", sheet.header.language)["cover"]
    minutes = say["minutes"].format(minutes=cover.minutes) if cover.minutes else ""
    facts = {say["date"]: cover.date, say["time"]: minutes, say["total_marks"]: sheet.marks}
    word.fields({name: fact for name, fact in facts.items() if fact})
    word.plain(say["instructions"], "Heading2")
    for instruction in filter(None, (*cover.instructions, sheet.rule)):
        word.plain(instruction, "ListNumber")
    marks = [(str(question.number), question.marks, "") for question in sheet.questions]
    word.table(
        [(say["question"], say["out_of"], say["score"]), *marks, (say["total"], sheet.marks, "")]
    )
    word.plain(say["turn"], "Subtitle")
    word.page_break()


def _solution(word: Word, solution: SolutionView) -> None:
    say = phrases("sheet", solution.header.language)["solution"]
    figures = dict(pictures(solution))
    _masthead(word, solution.header, say["title"])
    for worked in solution.questions:
        _statement(word, worked.question)
        word.prose(worked.planted)
        for step in worked.steps:
            _step(word, step, say["answer"])
        if figure := figures.get(worked.question.number):
            word.picture(figure)
        if worked.lesson:
            word.plain(say["lesson"], "Heading2")
            word.prose(worked.lesson)
        if worked.checks:
            word.plain(say["checks"], "Heading2")
        for check in worked.checks:
            word.prose(check, "ListBullet")


def _step(word: Word, step: WorkedStep, answer: str) -> None:
    word.prose(step.part, "Heading2")
    if step.label or not step.explain:
        word.labelled(step.label, step.ask)
    word.prose(step.explain, "Step")
    if step.table:
        word.table([[f"${cell}$" for cell in row] for row in (step.table.head, *step.table.rows)])
    word.working(step.line)
    if step.choice:
        word.prose(f"**{f'{answer} {step.choice.letter}'.strip()}** {step.choice.text}", "Last")


def _masthead(word: Word, header: Header, subtitle: str = "") -> None:
    say = phrases("sheet", header.language)
    word.plain(header.title, "Title")
    if subtitle:
        word.plain(subtitle, "Subtitle")
    version = {say["version"]: header.version} if header.version else {}
    who = {say["name"]: header.name or "_" * 20, say["student"]: header.student}
    word.fields({**who, **version, say["code"]: header.code})


def _statement(word: Word, question: QuestionView) -> None:
    say = phrases("sheet", question.language)
    marks = say["mark" if question.marks == "1" else "marks"].format(marks=question.marks)
    number = say["question"].format(number=question.number)
    word.labelled("", f"{number}\u2003{question.title}", marks, "Heading1")
    word.prose(question.statement)
    if question.axes:
        word.plain(question.axes)
    word.prose(question.convention and f"**{say['convention']}** {question.convention}", "Aside")
    if question.lines:
        word.plain(say["find_the_error"])
    for number, (caption, line) in enumerate(
        zip(question.captions, question.lines, strict=True), 1
    ):
        word.labelled(f"({number})", caption)
        word.working(line)
