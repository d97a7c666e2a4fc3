// Starts the page of two folders. It shows the table, or the case that the address names: "#a.ron@new:12".

const caseTemplates = new Map([...document.querySelectorAll("template")].map((it) => [it.dataset.case, it]));
let tableScroll = 0;

function showTable() {
  const wasHidden = byId("folder").hidden;
  byId("folder").hidden = false;
  byId("case").hidden = true;
  drawPlots();
  if (wasHidden) scrollTo(0, tableScroll);
}

function showCase(template, place) {
  if (!byId("folder").hidden) tableScroll = scrollY;
  byId("folder").hidden = true;
  byId("case").hidden = false;
  byId("case-top").replaceChildren(template.content.cloneNode(true));
  scrollTo(0, 0);
  const data = byId("case-top").querySelector("script");
  byId("viewer").hidden = !data;
  if (!data) return;
  openViewer(JSON.parse(data.textContent), `${caseAddress(template.dataset.case)}@`);
  followAddress(place);
}

function route() {
  view = null;
  const whole = fragment();
  const at = caseTemplates.has(whole) ? whole.length : whole.lastIndexOf("@");
  const name = at < 0 ? whole : whole.slice(0, at);
  const template = caseTemplates.get(name);
  byId("no-case").textContent = template || name === "" ? "" : absence(name);
  if (template) return showCase(template, whole.slice(at + 1));
  showTable();
  if (name !== "") byId("no-case").scrollIntoView();
}

function absence(name) {
  const isListed = [...document.querySelectorAll("a[data-case]")].some((link) => link.dataset.case === name);
  if (!isListed) return `There is no case “${name}” here.`;
  return `This page had no room for ${name}. To see it, run toolkit diff on its two files.`;
}

for (const link of document.querySelectorAll("a[data-case]"))
  link.href = `#${caseAddress(link.dataset.case)}`;
document.querySelector("tbody").addEventListener("click", (event) => {
  const isSelecting = !getSelection().isCollapsed;
  if (!event.target.closest("a") && !isSelecting) event.target.closest("tr").querySelector("a").click();
});
document.addEventListener("keydown", (event) => {
  // In the search box, Escape has been taken to leave that.
  if (event.key === "Escape" && !event.defaultPrevented && byId("folder").hidden) location.hash = "";
});
addEventListener("hashchange", route);
route();
