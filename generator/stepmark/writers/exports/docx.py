"""Sheets and solutions as Word documents, with equations that Word can edit."""

from stepmark.course.key import Cover, Key
from stepmark.phrases import phrases
from stepmark.progress import Progress
from stepmark.writers.exports import Written
from stepmark.writers.exports.editable import NOTES, Documents, Pictures, class_files
from stepmark.writers.exports.word import Word
from stepmark.writers.views.sheet import BlankView, Header, QuestionView, SheetView
from stepmark.writers.views.solution import SolutionView, WorkedStep
from stepmark.writers.zips import Files


def write(key: Key, progress: Progress) -> Written:
    return Written(class_files(key, _files, progress), NOTES)


def _files(student: Documents) -> Files:
    yield f"sheets/{student.stem}.docx", _sheet(student.sheet).saved()
    yield f"solutions/{student.stem}.docx", _solution(student.solution, student.pictures).saved()


def _sheet(sheet: SheetView) -> Word:
    word = Word(sheet.header)
    _masthead(word, sheet.header)
    if sheet.cover:
        _cover(word, sheet, sheet.cover)
    elif sheet.rule:
        word.plain(sheet.rule, "Aside")
    for question in sheet.questions:
        _statement(word, question)
        for blank in question.blanks:
            _blank(word, blank, phrases("sheet", question.language)["hint"])
    return word


def _blank(word: Word, blank: BlankView, hint: str) -> None:
    word.prose(blank.part, "Heading2")
    word.labelled(blank.label, blank.ask, f"[{blank.marks}]")
    word.prose(blank.note, "Note")
    word.prose(blank.hint and f"*{hint}* {blank.hint}", "Note")
    for option in blank.options:
        style = "Last" if option is blank.options[-1] else "Step"
        word.prose(f"○\xa0{option.letter}\xa0{option.text}", style)
    if not blank.options:
        word.answer_line(f"${blank.symbol} =$" if blank.symbol else "")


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


def _solution(solution: SolutionView, pictures: Pictures) -> Word:
    word, say = Word(solution.header), phrases("sheet", solution.header.language)["solution"]
    _masthead(word, solution.header, say["title"])
    for worked in solution.questions:
        _statement(word, worked.question)
        word.prose(worked.planted)
        for step in worked.steps:
            _step(word, step, say["answer"])
        if picture := pictures.get(worked.question.number):
            word.picture(picture)
        if worked.lesson:
            word.plain(say["lesson"], "Heading2")
            word.prose(worked.lesson)
        if worked.checks:
            word.plain(say["checks"], "Heading2")
        for check in worked.checks:
            word.prose(check, "ListBullet")
    return word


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
