import html
import re

import pytest

from classroom import RIGHT, SAMPLE, Classroom
from stepmark.course.key_file import read_key
from stepmark.web import classroom as served
from stepmark.web.app import create_app


class Online(Classroom):
    """A classroom that is being served."""

    def __init__(self, root, key):
        super().__init__(root, key)
        self.served = served.Classroom(self.folder, "")
        self.app = create_app(self.served)
        self.client, self.teacher = self.app.test_client(), self.served.teacher_link

    def link(self, student):
        self.client.get("/")
        return self.served.addresses()[student]

    def send(self, student, page, answers, **options):
        code = read_key(self.folder).sheet[student].code
        form = {"code": code, **answers}
        return self.client.post(self.link(student) + page, data=form, **options)

    def hand_in(self, student, **changes):
        """The sample's right answers, but for `changes`."""
        answers = {f"q1.{name}": text for name, text in (RIGHT | changes).items()}
        return self.send(student, "hand-in", answers | {"anyway": ""})

    def read(self, address):
        page = self.client.get(address, follow_redirects=True).text
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())

    def attempts(self, student):
        return len(self.served.record.history(student).received.get(student, ()))


@pytest.fixture
def serve(tmp_path, make_key):
    return lambda text=SAMPLE, students=3: Online(tmp_path, make_key(text, students))


@pytest.fixture
def online(serve):
    return serve()
