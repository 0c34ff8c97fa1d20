// Lists of papers: feedback without leaving the page, folded abstracts, and the keyboard.

import { say, UNREACHABLE } from "./app.js";

const shortcuts = document.getElementById("shortcuts");
const given = []; // papers with feedback, in the order in which it was given

async function post(address, fields) {
  const slow = setTimeout(() => say("Waiting for an import to finish…", { shown: true }), 2000);
  try {
    const options = { method: "POST", headers: { Accept: "application/json" }, body: fields };
    const response = await fetch(address, options);
    const answer = await response.json();
    if (response.ok) return answer;
    say(response.status === 401 ? "You are logged out; reload the page." : answer.detail, { shown: true });
  } catch {
    say(UNREACHABLE, { shown: true });
  } finally {
    clearTimeout(slow);
  }
}

function show(paper, done) {
  paper.querySelector(".done span").textContent = done;
  say(`${done || "Undone"}: ${paper.querySelector(".title").textContent}`);
}

async function give(paper, button) {
  const answer = await post("/feedback", new URLSearchParams(new FormData(button.form, button)));
  if (!answer) return;
  paper.dataset.feedback = answer.id;
  given.push(paper);
  show(paper, button.dataset.done);
  if (paper.contains(document.activeElement) || document.activeElement === document.body) {
    const next = paper.nextElementSibling;
    (paper.matches(".current") && next?.matches(".paper") ? next : paper).focus({ preventScroll: true });
  }
}

async function undo(paper) {
  if (!paper || !(await post(`/feedback/${paper.dataset.feedback}/undo`))) return;
  delete paper.dataset.feedback;
  show(paper, "");
  paper.focus();
}

function move(from, step) {
  const papers = [...document.querySelectorAll(".paper")];
  const to = papers[from ? papers.indexOf(from) + step : 0];
  to?.classList.add("current");
  to?.focus({ preventScroll: true });
  to?.scrollIntoView({ block: "nearest" });
}

function foldAbstracts() {
  const abstracts = [...document.querySelectorAll(".abstract:not([tabindex])")];
  for (const abstract of abstracts) abstract.classList.add("folded");
  for (const abstract of abstracts.filter((it) => it.scrollHeight > it.clientHeight + 2)) {
    abstract.tabIndex = 0;
    abstract.title = "Show or fold the whole abstract";
  }
}

document.addEventListener("submit", (event) => {
  const paper = event.target.closest(".paper");
  if (!paper) return;
  event.preventDefault();
  give(paper, event.submitter);
});

document.addEventListener("click", ({ target }) => {
  if (target.closest(".done button")) undo(target.closest(".paper"));
  if (target.matches(".abstract") && getSelection().isCollapsed) target.classList.toggle("folded");
});

// Once the keyboard has marked a paper, the mark follows the focus.
document.addEventListener("focusin", ({ target }) => {
  const marked = document.querySelectorAll(".paper.current");
  for (const paper of marked) paper.classList.remove("current");
  if (marked.length) target.closest(".paper")?.classList.add("current");
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && target.matches(".abstract")) target.classList.toggle("folded");
  const isTyping = target.matches("select, input:not([type=range], [type=checkbox])");
  if (!shortcuts?.checked || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const paper = target.closest(".paper");
  if (key === "j" || key === "k") move(paper, key === "j" ? 1 : -1);
  else if (key === "u") undo([...given, paper].findLast((it) => it?.isConnected && it.dataset.feedback));
  else if (key === "o") paper?.querySelector("a.title")?.click();
  else if (key === "a") paper?.querySelector(".abstract")?.classList.toggle("folded");
  else if (/^[a-z]$/.test(key) && !event.repeat && !paper?.dataset.feedback) {
    paper?.querySelector(`[data-key=${key}]`)?.click();
  }
});

if (shortcuts) {
  shortcuts.checked = localStorage.shortcuts !== "off";
  shortcuts.addEventListener("change", () => (localStorage.shortcuts = shortcuts.checked ? "on" : "off"));
}
document.addEventListener("swapped", foldAbstracts);
foldAbstracts();
