// Runs the tests of hosting and the cases in a WebAssembly module: node run.mjs MODULE [PATTERN]
//
// A case is checked as in `tests/cases.rs`. It is left out if it stops at something that says it is missing on
// WebAssembly, or if `left_out.txt` names it. One that allocates little runs again with a collection at every chance,
// and one about the compiler or the heap with collections spread over its run.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const MOST_BYTES_UNDER_FULL_STRESS = 48 << 10;
const COLLECTIONS_UNDER_SPREAD_STRESS = 400;
const STRESSED_FOLDERS = /^(engine|optimization_scopes|optimizer|tagging)\//;
const NO_STRESS = -1;

const [modulePath, pattern = ""] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(modulePath));
const here = import.meta.dirname;
const read = (path) => readFileSync(path, "utf8");
const leftOut = new Set(read(join(here, "left_out.txt")).match(/^\w+\/\w+/gm));

/** Calls a function of a new instance, which is given no imports. */
function call(name, argument, text = "") {
  const { exports } = new WebAssembly.Instance(module, {});
  const buffer = () => Buffer.from(exports.memory.buffer, exports.buffer_start() >>> 0, exports.buffer_size());
  exports.resize_buffer(Buffer.byteLength(text));
  buffer().write(text);
  try {
    exports[name](argument);
  } catch (trap) {
    throw new Error(`${buffer()}\n${trap.stack}`);
  }
  return buffer().toString();
}

/** Gives the bytes that the case has allocated, or nothing if it needs what is missing. */
function check(path, stress) {
  const reply = call("run_case", stress, `${path}.jl\0${read(`${path}.jl`)}`);
  const [allocated, report, stderr, ...rest] = reply.split("\0");
  if (report.includes("on WebAssembly")) return undefined;
  const under = stress === NO_STRESS ? "" : "under GC stress, ";
  if (existsSync(`${path}.err`) !== (report !== "")) throw new Error(under + (report || "it should have failed"));
  const wanted = report === "" ? [] : read(`${path}.err`).split("\n");
  const lacking = wanted.find((line) => !(stderr + report).includes(line));
  if (lacking !== undefined) throw new Error(`${under}the report lacks ${lacking}\n${report}`);
  const [output, expected] = [rest.join("\0"), read(`${path}.out`)].map((text) => text.split(/(?<=\n)/));
  const line = [...expected, undefined].findIndex((text, index) => text !== output[index]);
  if (line >= 0) throw new Error(`${under}line ${line + 1}\n      is ${output[line]}expected ${expected[line]}`);
  return Number(allocated);
}

function runCase(name, path) {
  const tiers = read(`${path}.jl`).match(/^(?:.*\n)?# tiers:(.*)/)?.[1] ?? "interp";
  if (!tiers.includes("interp")) return "need the JIT";
  if (leftOut.has(name)) return "are listed as left out";
  const allocated = check(path, NO_STRESS);
  if (allocated === undefined) return "say what is missing";
  const isSmall = allocated <= MOST_BYTES_UNDER_FULL_STRESS;
  if (!isSmall && !STRESSED_FOLDERS.test(name)) return "pass";
  check(path, isSmall ? 0 : Math.floor(allocated / COLLECTIONS_UNDER_SPREAD_STRESS));
  return "pass also under GC stress";
}

const tests = new Map();
for (const [index, name] of call("list_tests").split("\n").entries()) {
  tests.set(`hosting/${name}`, () => call("run_test", index) || "pass");
}
tests.set("hosting/deep", () => (check(join(here, "deep"), NO_STRESS) ? "pass" : "fail"));
for (const file of readdirSync(join(here, "../cases"), { recursive: true }).sort()) {
  const name = file.replaceAll("\\", "/").match(/^(\w+\/[^/]+)\.jl$/)?.[1];
  if (name) tests.set(name, () => runCase(name, join(here, "../cases", name)));
}

const counts = new Map();
for (const [name, test] of tests) {
  if (!new RegExp(pattern).test(name)) continue;
  let verdict = "fail";
  try {
    verdict = test();
  } catch (error) {
    console.log(`FAILED ${name}: ${error.message}`);
  }
  counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
}
for (const [verdict, count] of counts) console.log(count, verdict);
process.exitCode = counts.has("fail") || counts.size === 0 ? 1 : 0;
