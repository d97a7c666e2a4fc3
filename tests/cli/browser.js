// What the steps of a browser test can use. It runs before the page's own script.

const result = { checks: 0, failures: [] };
addEventListener("error", (event) => result.failures.push(event.error?.stack ?? event.message));
addEventListener("securitypolicyviolation", (event) =>
  result.failures.push(`blocked ${event.violatedDirective}`),
);

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const text = (selector) => one(selector)?.textContent;
const texts = (selector) => all(selector).map((element) => element.textContent);
const click = (selector) => one(selector).dispatchEvent(new MouseEvent("click", { bubbles: true }));

function press(...keys) {
  for (const key of keys) {
    document.activeElement.dispatchEvent(
      new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }),
    );
  }
}

/** Replaces the value of the field that has the focus. */
function type(value) {
  document.activeElement.value = value;
  document.activeElement.dispatchEvent(new Event("input", { bubbles: true }));
}

function isInside(selector, frame) {
  const [inner, outer] = [selector, frame].map((it) => one(it).getBoundingClientRect());
  return inner.height > 0 && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
}

function check(holds, complaint) {
  result.checks++;
  if (!holds) result.failures.push(`check ${result.checks}: ${complaint}`);
}

function same(found, expected) {
  const [a, b] = [found, expected].map((value) => JSON.stringify(value));
  check(a === b, `found ${a}, expected ${b}`);
}

const shows = (selector, part) =>
  check(text(selector)?.includes(part), `no "${part}" in "${text(selector)}"`);

/** Runs the steps, then leaves only their result for the browser to print. */
function onLoad(steps) {
  addEventListener("load", () => {
    try {
      steps();
      same(all("#picture *, .plot svg *").filter((shape) => /NaN|undefined/.test(shape.outerHTML)).length, 0);
    } catch (error) {
      result.failures.push(error.stack);
    }
    const output = document.createElement("output");
    output.textContent = JSON.stringify(result);
    document.documentElement.replaceChildren(output);
  });
}
