// Uses the built page in headless Chromium. `CHROMIUM` may name the browser, and `SCREENSHOTS` a folder for pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, type TestContext, test } from "node:test";
import { context } from "esbuild";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

const server = await context({});
const address = `http://127.0.0.1:${(await server.serve({ host: "127.0.0.1", port: 0, servedir: "dist" })).port}/`;
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(() => Promise.all([browser.close(), server.dispose()]));

async function visit(t: TestContext, url = address, options: BrowserContextOptions = {}): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1000, height: 560 }, ...options });
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(300_000);
  t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(url);
  return page;
}

async function enter(page: Page, source: string) {
  await page.getByLabel("Call").fill("");
  await page.getByLabel("Program").press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
}

const text = async (page: Page, id: string) => (await page.locator(`#${id}`).textContent()) ?? "";
const waitFor = (page: Page, id: string, hasText: RegExp) => page.locator(`#${id}`, { hasText }).waitFor();

/** Gives the output. */
async function run(page: Page): Promise<string> {
  await page.keyboard.press("Control+Enter");
  await waitFor(page, "status", /Finished|Failed/);
  return text(page, "output");
}

async function photograph(page: Page, name: string) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
}

test("the IR pane shows a call before and after its overlays", async (t) => {
  const page = await visit(t);
  assert.equal(await run(page), "as written: 4\noverlaid:   -5\n");
  assert.doesNotMatch(await text(page, "before"), /mul_int/);
  assert.match(await text(page, "after"), /mul_int\(2, %2\)/);
  await photograph(page, "playground");

  await page.getByLabel("Stage").selectOption("lowered");
  await page.getByLabel("Overlays", { exact: true }).fill("Unknown()");
  await page.keyboard.press("Enter");
  await waitFor(page, "after", /UndefVarError.*Unknown/);
  assert.match(await text(page, "before"), /= abs\(%2\)\n/);
});

test("each example prints what its file says", async (t) => {
  const page = await visit(t);
  const names = readFileSync("src/examples.ts", "utf8").matchAll(/^import \w+ from "(.*\.jl)"/gm);
  const expected = Array.from(
    names,
    ([, path]) => readFileSync(`src/${path}`, "utf8").match(/#= prints\n(.*)=#/s)?.[1],
  );
  const printed = [];
  for (let index = 1; index <= expected.length; index++) {
    await page.getByLabel("Example").selectOption({ index });
    printed.push(await run(page));
    assert.equal(await page.locator(".error").count(), 0, await text(page, "ir"));
  }
  assert.deepEqual(printed.sort(), expected.sort());
});

test("errors are marked where they are", async (t) => {
  const page = await visit(t, address, { colorScheme: "dark" });
  const marked = async () => (await page.locator(".cm-lintRange-error").allTextContents()).join("");
  await enter(page, 'println("🎲 é")\nhalf(x) = x ÷ unknown\nhalf(4)');
  assert.match(await run(page), /^🎲 é\n.*UndefVarError/s);
  assert.equal(await marked(), "unknown");
  await photograph(page, "error");

  await enter(page, "a = (1, 2]\nb = 2\nc = [3)\n");
  await run(page);
  assert.equal(await page.locator(".cm-lint-marker-error").count(), 2);

  await enter(page, "1");
  await run(page);
  assert.equal(await marked(), "");
});

test("an endless program can be stopped, and its output is bounded", async (t) => {
  const page = await visit(t);
  await enter(page, 'while true println("again") end');
  await page.getByRole("button", { name: "Run" }).click();
  await waitFor(page, "output", /not shown/);
  await page.getByRole("button", { name: "Stop" }).click();
  assert.equal(await text(page, "status"), "Stopped");
  await enter(page, "sleep(0.01); print(time() > 1e9)");
  assert.equal(await run(page), "true");
});

test("output stays text, and a link holds the program without running it", async (t) => {
  const page = await visit(t);
  const markup = "<img src=x><b>é</b>";
  await enter(page, `print("${markup}"); error("${markup}")`);
  await page.getByRole("button", { name: "Copy link" }).click();
  await waitFor(page, "status", /link/);

  const other = await visit(t, page.url());
  await waitFor(other, "editor", /<img/);
  assert.equal(await text(other, "output"), "");
  assert.ok((await run(other)).startsWith(markup));
  assert.equal(await other.locator("main b, main img[src]").count(), 0);

  await waitFor(await visit(t, page.url().slice(0, -9)), "status", /damaged/);
});

test("no recursion overflows the worker's own stack", async (t) => {
  const page = await visit(t);
  await enter(page, "f(n) = n == 0 ? 0 : 1 + f(n - 1)\nprintln(f(100_000))\nf(-1)");
  assert.match(await run(page), /^100000\n.*StackOverflowError/s);
  await enter(page, readFileSync("../tests/wasm/deep.jl", "utf8"));
  assert.equal(await run(page), readFileSync("../tests/wasm/deep.out", "utf8"));
});

test("the keyboard reaches every control, and leaves the editor", async (t) => {
  const page = await visit(t);
  const reached = [];
  for (let step = 0; step < 9; step++) {
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate("document.activeElement.id || document.activeElement.ariaLabel"));
  }
  assert.deepEqual(reached, ["examples", "run", "stop", "share", "Program", "call", "overlays", "stage", "show"]);
  await enter(page, "while true end");
  await page.keyboard.press("Control+Enter");
  await page.keyboard.press("Escape");
  assert.equal(await text(page, "status"), "Stopped");
  assert.equal(await page.locator(".cm-line").count(), 1);
});

test("the page fits a phone", async (t) => {
  const page = await visit(t, address, { viewport: { width: 360, height: 720 }, isMobile: true, hasTouch: true });
  await page.getByRole("button", { name: "Run" }).tap();
  await waitFor(page, "status", /Finished/);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  await photograph(page, "phone");
});
