// The page follows the system's colours until the reader asks for the others, and remembers that.

const THEME_KEY = "toolkit-theme";

/** A page in a sandboxed frame has no storage. Its theme then lasts until it is closed. */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

withStorage((storage) => {
  const chosen = storage.getItem(THEME_KEY);
  if (chosen) document.documentElement.dataset.theme = chosen;
});

byId("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, root.dataset.theme));
});
