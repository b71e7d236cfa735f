"use strict";
// The server makes all the markup. This only fetches it, or in a file finds it among the templates.

/** @type {(selector: string) => any} */
const $ = (selector) => document.querySelector(selector);
const live = "live" in document.body.dataset;
const dialog = $("dialog");

/** @param {string} words */
function notify(words) {
  $("#notice").textContent = words;
}

/** @param {string} route @param {Record<string, string>} [query] @param {RequestInit} [options] */
async function ask(route, query, options) {
  const token = new URLSearchParams(location.search).get("token");
  const response = await fetch(`/${route}?${new URLSearchParams({ token, run: document.body.dataset.run, ...query })}`, options);
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/** @param {string} html */
function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Puts new content in a place, with the focus and what was unfolded as they were. @param {Element} place @param {Node} content */
function swap(place, content) {
  const focused = place.contains(document.activeElement) && document.activeElement.id;
  const unfolded = [...place.querySelectorAll("details[id][open]")];
  place.replaceChildren(content);
  for (const { id } of unfolded) document.getElementById(id)?.setAttribute("open", "");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

// The address says which detail is open, so that it can be linked to and gone back from.
async function showDetail() {
  const hash = location.hash;
  const key = decodeURIComponent(hash.slice(1));
  const [kind, ...id] = key.split("/");
  if (!["iteration", "case", "runs", "compare"].includes(kind)) return dialog.close();
  let content;
  try {
    content = live
      ? parse(await ask(kind, { id: id.join("/") }))
      : [...document.querySelectorAll("template")].find((t) => t.dataset.key === key).content.cloneNode(true);
  } catch (error) {
    content = document.createTextNode(live ? error.message : "This file does not have those details.");
  }
  if (hash !== location.hash) return;
  swap($("#detail"), content);
  dialog.dataset.kind = kind;
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

/** @param {number} by */
function step(by) {
  const n = Number(location.hash.split("/")[1]) + by;
  const steps = Number($("#summary").dataset.steps);
  const [first, last] = steps ? [1, steps] : [0, Number($(".chart").dataset.of)];
  if (dialog.dataset.kind === "iteration" && n >= first && n <= last) location.replace(`#iteration/${n}`);
}

/** @param {Record<string, string>} query */
async function fetchLines(query) {
  return parse(await ask("lines", $("#kept").checked ? { kept: "", ...query } : query));
}

let paged = false; // the reader has gone back through the table, so an update leaves it alone

async function refresh() {
  const html = await ask("overview", { seen: $("#summary").dataset.version });
  if (!html) return;
  for (const part of parse(html).querySelectorAll("section")) {
    const place = document.getElementById(part.id);
    Object.assign(place.dataset, part.dataset);
    if (place.innerHTML !== part.innerHTML) swap(place, parse(part.innerHTML));
  }
  if (!paged) swap($("#lines"), await fetchLines({}));
}

async function follow() {
  const lost = "The server does not answer.";
  try {
    if (!document.hidden) await refresh();
    if ($("#notice").textContent.startsWith(lost)) notify("");
  } catch (error) {
    notify(`${lost} ${error instanceof TypeError ? "" : error.message}`);
  }
  setTimeout(follow, 1000);
}

/** What a click does, by what it lands in; the first that fits. @type {Record<string, (element: HTMLElement, event: MouseEvent) => unknown>} */
const clicks = {
  "a[href]": () => {},
  "#close": () => dialog.close(),
  "[data-step]": (button) => step(Number(button.dataset.step)),
  "[data-open]": (element) => (location.hash = encodeURIComponent(element.dataset.open).replace("%2F", "/")),
  "button[data-run]": (button) => {
    const query = new URLSearchParams(location.search);
    query.set("run", button.dataset.run);
    location.assign(`/?${query}`);
  },
  "main .chart": (chart, event) => {
    const box = chart.getBoundingClientRect();
    const [first, last, of] = ["first", "last", "of"].map((name) => Number(chart.dataset[name]));
    const n = Math.round((of * ((100 * (event.clientX - box.left)) / box.width - first)) / (last - first));
    location.hash = `iteration/${Math.min(of, Math.max(0, n))}`;
  },
  "[data-before]": async (button) => {
    paged = true;
    const lines = await fetchLines({ before: button.dataset.before });
    const first = lines.querySelector("a");
    button.closest("tr").replaceWith(lines);
    first?.focus();
  },
  ".copy": async (button) => {
    await navigator.clipboard.writeText(button.textContent);
    notify("Copied.");
  },
  "#stop": async () => {
    if (!confirm("Stop the run? It will measure its claim and finish.")) return;
    await ask("stop", {}, { method: "POST" });
    notify("Stopping.");
  },
  "#theme": () => {
    const root = document.documentElement;
    const dark = root.style.colorScheme ? root.style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.style.colorScheme = dark ? "light" : "dark";
  },
};

document.addEventListener("click", async (event) => {
  const target = /** @type {Element} */ (event.target);
  if (target === dialog) return dialog.close();
  const selector = Object.keys(clicks).find((s) => target.closest(s));
  try {
    if (selector) await clicks[selector](target.closest(selector), event);
  } catch (error) {
    notify(error.message);
  }
});

$("#steer")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await ask("steer", {}, { method: "POST", body: event.target.elements.hint.value });
    event.target.reset();
    notify("The hint joins the next brief.");
  } catch (error) {
    notify(error.message);
  }
});

$("#kept").addEventListener("change", async () => {
  paged = false;
  if (live) swap($("#lines"), await fetchLines({}));
});

dialog.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.altKey && !event.metaKey) step(by);
});
dialog.addEventListener("close", () => history.replaceState(null, "", location.href.split("#")[0]));
addEventListener("hashchange", showDetail);
showDetail();
if (live) setTimeout(follow, 1000);
