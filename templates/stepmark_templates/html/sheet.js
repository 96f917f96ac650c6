const form = document.querySelector("form");
const statusLine = document.getElementById("status");
const blanks = [...new Set([...form.querySelectorAll("input")].map((input) => input.name))];
// The code is part of the name, so that a fresh sheet does not inherit the old one's draft.
const draftName = JSON.stringify(["stepmark", sheet.assignment, sheet.student, sheet.code]);

const answers = () => Object.fromEntries(blanks.map((id) => [id, form.elements[id].value]));

function report(news) {
  const done = Object.values(answers()).filter((answer) => answer.trim()).length;
  const progress = say.progress.replace("{done}", done).replace("{total}", blanks.length);
  statusLine.textContent = `${progress} ${news}`;
}

// Storage may be full or turned off. The sheet still works, and says so.
function withDraft(action) {
  try {
    action(localStorage);
    report(say.kept);
  } catch {
    report(say.not_kept);
  }
}

function restore(storage) {
  const draft = JSON.parse(storage.getItem(draftName)) ?? {};
  for (const id of blanks) if (id in draft) form.elements[id].value = draft[id];
}

function save() {
  const handIn = { ...sheet, saved: new Date().toISOString(), answers: answers() };
  const file = new Blob([JSON.stringify(handIn, null, 2)], { type: "application/json" });
  const link = Object.assign(document.createElement("a"), { download: fileName });
  link.href = URL.createObjectURL(file);
  link.click();
  report(say.saved.replace("{file}", fileName));
}

withDraft(restore);
// Without this, a second tab's empty boxes would overwrite what was typed in the first.
addEventListener("storage", () => withDraft(restore));
form.addEventListener("input", () =>
  withDraft((storage) => storage.setItem(draftName, JSON.stringify(answers()))),
);
form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("save").addEventListener("click", save);
