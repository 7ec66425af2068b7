// Conveniences only: every page works without this file.
"use strict";

const page = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
if (localStorage.theme) page.dataset.theme = localStorage.theme;

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.theme = page.dataset.theme = (page.dataset.theme ?? system) === "dark" ? "light" : "dark";
}

function countSelected() {
  for (const label of all("[data-count]")) {
    const selected = all(`input[name=${label.dataset.count}]:checked`, label.closest("form")).length;
    label.textContent = `${selected} selected`;
    for (const button of all("button", label.parentElement)) button.disabled = selected === 0;
  }
}

// Follows a running heal, and loads the whole page once it has ended.
async function follow(path, pause) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  try {
    const reply = await fetch(path);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (reply.status < 500) {
      if (!fresh.querySelector("[data-live]")) return location.replace(path);
      const [shown, next] = [document, fresh].map((each) => each.querySelector("main"));
      if (shown.textContent !== next.textContent) shown.replaceChildren(...next.childNodes);
    }
  } catch {
    // The guard is restarting, and the heal will resume.
  }
  follow(path, Math.min(pause * 1.2, 5000));
}

// Gives each cell its column's name, so that a phone can show a row as a list.
function labelCells() {
  for (const table of all(".card > table")) {
    const names = all("thead th", table).map((header) => header.textContent);
    for (const cell of all("tbody td", table)) cell.dataset.label = names[cell.cellIndex] ?? "";
    table.classList.add("labelled");
  }
}

addEventListener("DOMContentLoaded", () => {
  labelCells();
  for (const control of all("[data-all], [data-theme-switch]")) control.hidden = false;
  document.querySelector("[data-theme-switch]")?.addEventListener("click", switchTheme);
  const live = document.querySelector("[data-live]");
  if (live) follow(live.dataset.live, 400);
  const address = new URL(location);
  if (address.searchParams.has("resume")) {
    address.searchParams.delete("resume");
    history.replaceState(null, "", address);
  }
});

addEventListener("pageshow", countSelected);

addEventListener("change", ({ target }) => {
  if (target.dataset.all) for (const box of all(`input[name=${target.dataset.all}]`, target.form)) box.checked = target.checked;
  countSelected();
});

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
  if (form.dataset.busy && submitter) {
    submitter.textContent = form.dataset.busy;
    setTimeout(() => all("[data-busy] button").forEach((button) => (button.disabled = true)));
  }
});

addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});
