// Connects the page's controls. What a program or a link supplies goes into the page only as text.

import { Editor } from "./editor.ts";
import { EXAMPLES, WELCOME } from "./examples.ts";
import { fragmentOf, programIn } from "./link.ts";
import type { Listing, Printed, Program, Reply, Stage } from "./protocol.ts";
import { loadEngine, run } from "./runner.ts";

function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new TypeError(`the page lacks #${id}`);
  return found;
}

const editor = new Editor(element("editor", HTMLElement));
const examples = element("examples", HTMLSelectElement);
const stopButton = element("stop", HTMLButtonElement);
const status = element("status", HTMLElement);
const output = element("output", HTMLElement);
const call = element("call", HTMLInputElement);
const overlays = element("overlays", HTMLInputElement);
const stage = element("stage", HTMLSelectElement);
const before = element("before", HTMLElement);
const after = element("after", HTMLElement);

let running: AbortController | undefined;

function currentProgram(): Program {
  return { source: editor.source, call: call.value, overlays: overlays.value, stage: stage.value as Stage };
}

function open(program: Program) {
  stop();
  editor.source = program.source;
  call.value = program.call;
  overlays.value = program.overlays;
  stage.value = program.stage;
  clearResults("");
}

function clearResults(newStatus: string) {
  for (const pane of [output, before, after]) pane.replaceChildren();
  editor.mark([]);
  status.textContent = newStatus;
}

function print({ kind, text }: Printed) {
  const last = output.lastElementChild;
  const span = last?.className === kind ? last : output.appendChild(document.createElement("span"));
  span.className = kind;
  span.append(text);
}

function showListing(pane: HTMLElement, listing?: Listing | null) {
  pane.textContent = listing?.text ?? "";
  pane.classList.toggle("error", listing?.isError ?? false);
}

function showReply(reply: Reply, program: Program) {
  showListing(before, reply.before);
  showListing(after, reply.after);
  if (!reply.failure) return;
  const report = output.appendChild(document.createElement("div"));
  report.className = "error";
  report.textContent = reply.failure.report;
  output.scrollTop = report.offsetTop;
  // The places mean nothing in a text that has been edited meanwhile.
  if (editor.source === program.source) editor.mark(reply.failure.marks);
}

function setRunning(controller?: AbortController) {
  running?.abort();
  running = controller;
  // A disabled button would lose the keyboard's focus.
  stopButton.ariaDisabled = String(!controller);
}

function stop() {
  if (running) status.textContent = "Stopped";
  setRunning();
}

async function runProgram() {
  const program = currentProgram();
  const controller = new AbortController();
  setRunning(controller);
  clearResults("Running…");
  try {
    // A reload then keeps the program.
    await putInAddress(program);
    const start = performance.now();
    const reply = await run(program, controller.signal, print);
    showReply(reply, program);
    status.textContent = reply.failure ? "Failed" : `Finished in ${((performance.now() - start) / 1e3).toFixed(2)} s`;
  } catch (error) {
    if (!controller.signal.aborted) reportLoading(error);
  }
  if (running === controller) setRunning();
}

function reportLoading(error: unknown) {
  status.textContent = `The engine could not be loaded: ${error}`;
}

async function putInAddress(program: Program) {
  history.replaceState(null, "", await fragmentOf(program));
}

async function share() {
  await putInAddress(currentProgram());
  try {
    await navigator.clipboard.writeText(location.href);
    status.textContent = "The link has been copied";
  } catch {
    status.textContent = "The link is in the address bar";
  }
}

async function openLink() {
  try {
    const program = await programIn(location.hash);
    if (!program) return;
    open(program);
    examples.value = "";
  } catch {
    status.textContent = "The program in this link is cut short or damaged";
  }
}

examples.append(...Array.from(EXAMPLES.keys(), (title, index) => new Option(title, title, false, index === 0)));
examples.addEventListener("change", () => open(EXAMPLES.get(examples.value) ?? WELCOME));
element("run", HTMLButtonElement).addEventListener("click", runProgram);
element("share", HTMLButtonElement).addEventListener("click", share);
stopButton.addEventListener("click", stop);
element("inspection", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  void runProgram();
});
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    void runProgram();
  } else if (event.key === "Escape") {
    stop();
  }
});
addEventListener("hashchange", openLink);

open(WELCOME);
void openLink();
loadEngine().catch(reportLoading);
