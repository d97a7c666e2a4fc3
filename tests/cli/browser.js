// What the steps of a browser test can use. It runs before the page's own script.

/** The frame's name carries the result over a reload. */
const result = JSON.parse(window.name || '{"checks": 0, "failures": [], "reloads": 0}');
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

/** Lets the page's timers and events run. */
const pause = () => new Promise((resume) => setTimeout(resume, 500));

/** Waits until the page has followed a new address. Its own listener is the earlier, and so has run. */
const navigation = () => new Promise((resume) => addEventListener("hashchange", resume, { once: true }));

async function visit(address) {
  location.hash = address;
  await navigation();
}

/** Opens the current address afresh. The steps then start again, with `result.reloads` one higher. */
async function reload() {
  await pause();
  window.name = JSON.stringify({ ...result, reloads: result.reloads + 1 });
  location.reload();
  await new Promise(() => {});
}

const box = (selector) => JSON.stringify(one(selector).getBoundingClientRect());
const isCut = (element) => element.scrollWidth > element.clientWidth;
const isShown = (selector) => one(selector).checkVisibility();

/** Runs the steps, then hands their result to the page around this one. */
function onLoad(steps) {
  addEventListener("load", async () => {
    try {
      await steps();
      same(all("#picture *, .plot svg *").filter((shape) => /NaN|undefined/.test(shape.outerHTML)).length, 0);
      check(!isCut(document.documentElement), "the page is wider than the window");
    } catch (error) {
      result.failures.push(error.stack);
    }
    parent.postMessage(JSON.stringify(result), "*");
  });
}
