// Sending a library file, finding topics by name, and copying a secret.

import { say } from "./app.js";

const drop = document.querySelector(".drop");
if (drop) {
  const input = drop.elements.file;
  drop.addEventListener("submit", (event) => {
    if (input.files[0].size < drop.dataset.limit) return say("Sending the file…", { shown: true });
    event.preventDefault();
    drop.reset();
    say("That file is over the limit. The command “foreread import” takes larger ones.", { shown: true });
  });
  input.addEventListener("change", () => drop.requestSubmit());
  addEventListener("pageshow", () => drop.reset()); // or, after going back, the same file would be no change
  // Anywhere on the page will do: a file that missed the box would replace the page.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.classList.add("over");
  });
  document.addEventListener("dragleave", () => drop.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    const { files } = event.dataTransfer;
    if (files.length !== 1) return say("Drop one file at a time.", { shown: true });
    input.files = files;
    drop.requestSubmit();
  });
}

const picker = document.querySelector(".picker");
if (picker) {
  const search = picker.querySelector("[type=search]");
  const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const picked = () => [...picker.querySelectorAll(".pick:has(:checked)")].map((pick) => pick.textContent);
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  picker.addEventListener("input", ({ target }) => {
    if (target === search) {
      const words = wordsOf(search.value);
      for (const pick of picker.querySelectorAll(".pick")) {
        const own = wordsOf(pick.textContent);
        pick.hidden = !words.every((word) => own.some((one) => one.startsWith(word)));
      }
      for (const group of picker.querySelectorAll("details, details p")) {
        group.hidden = !group.querySelector(".pick:not([hidden])");
        group.open = words.length > 0;
      }
    }
    const nothing = picker.querySelector("details:not([hidden])") ? "" : "No topic has those words.";
    document.getElementById("picked").textContent = nothing || (picked().length ? `Picked: ${picked().join(", ")}` : "");
  });
  picker.addEventListener("submit", (event) => {
    if (picked().length) return;
    event.preventDefault();
    say("Pick at least one topic first.", { shown: true });
  });
}

const secret = document.getElementById("secret");
if (secret) {
  secret.select();
  const copy = document.getElementById("copy");
  copy.hidden = !navigator.clipboard; // which a page has only over https or on localhost
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(secret.value);
    say("Copied.", { shown: true });
  });
}
