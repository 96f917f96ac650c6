// Every page works without this. It asks for the same HTML, and puts it in place without a reload.
const PAUSE = 250;
const RETRY = 3000;

const byId = (id) => document.getElementById(id);

function tell(news) {
  if (news !== undefined) byId("news").textContent = news;
}

async function ask(url, body) {
  const response = await fetch(url, body && { method: "POST", body, keepalive: true });
  if (!response.ok || response.redirected) throw response;
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// The element itself stays, so that a screen reader announces the change in it.
function adopt(page, selector) {
  for (const part of page.querySelectorAll(selector)) {
    byId(part.id).replaceChildren(...part.childNodes);
  }
  letKeysScroll();
}

// On a narrow screen a table or a formula scrolls sideways, which a keyboard must reach too.
function letKeysScroll() {
  const wide = ".scrolls, .working, .value, .step > div, .hint p, [display=block]";
  for (const part of document.querySelectorAll(wide)) {
    if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
  }
}

// Sends what has changed, one request at a time, so that an old draft never lands on a newer one.
function readAlong(form) {
  const waiting = new Map();
  let timer, sending, pressed;

  async function send() {
    if (sending || !waiting.size) return;
    const sent = [...waiting];
    const body = new URLSearchParams(sent);
    if (form.elements.code) body.set("code", form.elements.code.value);
    let pause = 0;
    sending = true;
    try {
      adopt(await ask(form.dataset.reading, body), ".reading");
      for (const [name, typed] of sent) if (waiting.get(name) === typed) waiting.delete(name);
      if (!waiting.size) {
        tell(form.dataset.saved);
        if (pressed) form.requestSubmit(pressed);
      }
    } catch (failure) {
      if (pressed && failure.status === 429) {
        // Handing in has an allowance of its own.
        waiting.clear();
        form.requestSubmit(pressed);
      }
      pressed = undefined;
      tell([404, 409].includes(failure.status) ? form.dataset.refused : form.dataset.offline);
      pause = RETRY;
    }
    sending = false;
    sendAfter(pause);
  }

  function sendAfter(pause) {
    clearTimeout(timer);
    timer = setTimeout(send, pause);
  }

  form.addEventListener("input", ({ target }) => {
    waiting.set(target.name, target.value);
    target.closest(".blank").querySelector("[data-changes]")?.replaceChildren();
    tell(form.dataset.saving);
    sendAfter(PAUSE);
  });
  // A phone may close a hidden tab without warning.
  document.addEventListener("visibilitychange", send);
  form.addEventListener("submit", (event) => {
    if (event.submitter.id === "enter") {
      event.preventDefault();
      const inputs = [...form.querySelectorAll(".blank input")];
      inputs[inputs.indexOf(document.activeElement) + 1]?.focus();
    } else if (form.dataset.saving) {
      // Were the server down, leaving the page would lose what is not yet saved.
      pressed = waiting.size ? event.submitter : undefined;
      if (pressed) event.preventDefault();
      send();
    }
  });
  addEventListener("beforeunload", (event) => {
    if (form.dataset.saving && waiting.size) event.preventDefault();
  });
  for (const input of form.querySelectorAll(".answer input")) {
    const notes = input.closest(".blank").querySelectorAll(".reading, [data-changes]");
    input.setAttribute("aria-describedby", [...notes].map((note) => note.id).join(" "));
  }
}

function checkInPlace(form) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form, event.submitter));
    try {
      const page = await ask(location.pathname, body);
      adopt(page, "[data-changes]");
      if (body.has("solution")) {
        adopt(page, "#solution");
        byId("solution").focus({ preventScroll: true });
        byId("solution").scrollIntoView();
      }
    } catch {
      tell(form.dataset.offline);
    }
  });
}

function follow(form) {
  const address = () => `${form.action}?${new URLSearchParams(new FormData(form))}`;
  let moving;
  form.addEventListener("input", async () => {
    if (moving) return;
    moving = true;
    try {
      for (let shown; shown !== address(); ) adopt(await ask((shown = address())), "#path, #fate");
    } finally {
      moving = false;
    }
  });
}

addEventListener("resize", letKeysScroll);
letKeysScroll();
document.querySelectorAll("[data-reading]").forEach(readAlong);
document.querySelectorAll("[data-checks]").forEach(checkInPlace);
document.querySelectorAll("[data-follows]").forEach(follow);
