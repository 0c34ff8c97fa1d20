// Changes parts of a page in place. The server renders every page whole, so all of it works without this.
//
// data-region   a part that is replaced by the part with the same id in the server's answer
// data-live     a form that is sent whenever it changes
// data-swap     a link or form whose answer replaces the regions; "push" adds to the history
// data-poll     a region that asks again until the server leaves the attribute out
// data-says     what to tell a screen reader when the region arrives
// data-focus    where the focus goes if its element has been replaced
// data-reveal   a region to scroll to, if the link that brought it left it out of sight
// data-done     what to say once a form has been sent
// data-confirm  a question to ask before a form is sent

const TYPING_PAUSE = 150;
const POLL_PAUSE = 600;
export const UNREACHABLE = "The server did not answer. Is it still running?";

let asking, polling, typing, saying;

export function say(text, { shown = false } = {}) {
  const toast = document.getElementById("said");
  toast.textContent = text;
  toast.classList.toggle("shown", shown);
  clearTimeout(saying);
  saying = setTimeout(() => toast.classList.remove("shown"), 6000);
}

async function swap(address, { body, push = false, done } = {}) {
  asking?.abort();
  asking = body ? null : new AbortController();
  let response, page;
  try {
    response = await fetch(address, { method: body ? "POST" : "GET", body, signal: asking?.signal });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch (error) {
    if (error.name !== "AbortError") say(UNREACHABLE, { shown: true });
    return poll();
  }
  const failure = page.getElementById("failure");
  if (failure) return say(failure.textContent, { shown: true });

  const pairs = [...document.querySelectorAll("[data-region]")].map((old) => [old, page.getElementById(old.id)]);
  if (pairs.some(([, fresh]) => !fresh)) {
    return address === location.href ? location.reload() : location.assign(response.url);
  }
  history[push ? "pushState" : "replaceState"](null, "", response.url);
  if (push && document.startViewTransition) await document.startViewTransition(() => replace(pairs)).updateCallbackDone;
  else replace(pairs);
  if (done) say(done, { shown: true });
  if (push) reveal();
}

function reveal() {
  const region = document.querySelector("[data-reveal]");
  if (region && Math.abs(region.getBoundingClientRect().top) > 0.8 * innerHeight) region.scrollIntoView();
}

function replace(pairs) {
  const focused = document.activeElement;
  for (const [old, fresh] of pairs) {
    if (old.matches("[data-poll]") && old.isEqualNode(fresh)) continue; // or its animation would start again
    old.replaceWith(fresh);
    if (fresh.dataset.says) say(fresh.dataset.says);
  }
  if (!focused.isConnected || focused === document.body) {
    const twin = document.getElementById(focused.id);
    (twin && !twin.disabled ? twin : document.querySelector("[data-focus]"))?.focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("swapped"));
  poll();
}

function poll() {
  clearTimeout(polling);
  if (document.querySelector("[data-poll]")) polling = setTimeout(() => swap(location.href), POLL_PAUSE);
}

function send(form, submitter) {
  // A field called "action" hides the form's own property.
  const address = form.getAttribute("action");
  const fields = new URLSearchParams([...new FormData(form, submitter)].filter(([, value]) => value !== ""));
  return form.method === "post" ? swap(address, { body: fields, done: form.dataset.done }) : swap(`${address}?${fields}`);
}

document.addEventListener("input", ({ target: { form } }) => {
  clearTimeout(typing);
  if (form?.matches("[data-live]")) typing = setTimeout(() => send(form), TYPING_PAUSE);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if (form.matches("[data-live], [data-swap]")) {
    event.preventDefault();
    send(form, event.submitter);
  }
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    swap(link.getAttribute("href"), { push: link.dataset.swap === "push" });
  }
});

let shownAddress = location.pathname + location.search;
document.addEventListener("swapped", () => (shownAddress = location.pathname + location.search));
addEventListener("popstate", () => shownAddress === location.pathname + location.search || location.reload());

if (performance.getEntriesByType("navigation")[0].type === "navigate") reveal();
poll();
