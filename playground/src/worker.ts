// Runs one program in a new instance of the engine. The page stops it by ending this worker.

import type { Job, Message } from "./protocol.ts";

// The page would freeze under a loop that prints for ever.
const MOST_BYTES = 1 << 20;
const MOST_WRITES = 10_000;

// The numbers of `Stream` in `engine/page.rs`.
const REPLY = 0;
const OUTPUT = 1;

const send = (message: Message) => postMessage(message);

// A block of output may end within a character, so each stream keeps its decoder.
const decoders = { output: new TextDecoder(), error: new TextDecoder() };
let bytesLeft = MOST_BYTES;
let writesLeft = MOST_WRITES;

function print(kind: "output" | "error", bytes: Uint8Array) {
  if (bytesLeft < 0 || writesLeft < 0) return;
  const shown = bytes.subarray(0, writesLeft > 0 ? bytesLeft : 0);
  send({ kind, text: decoders[kind].decode(shown, { stream: true }) });
  bytesLeft -= bytes.length;
  writesLeft -= 1;
  if (bytesLeft < 0 || writesLeft < 0) send({ kind: "notice", text: "The rest of the output is not shown." });
}

async function run({ module, program }: Job) {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const request = new TextEncoder().encode(JSON.stringify({ ...program, seed }, wellFormed));
  const bytesAt = (start: number, size: number) =>
    new Uint8Array((exports.memory as WebAssembly.Memory).buffer, start >>> 0, size);
  const page = {
    read_request: (start: number) => bytesAt(start, request.length).set(request),
    milliseconds_since_1970: () => performance.timeOrigin + performance.now(),
    write(stream: number, start: number, size: number) {
      const bytes = bytesAt(start, size);
      if (stream === REPLY) send({ kind: "reply", reply: JSON.parse(new TextDecoder().decode(bytes)) });
      else print(stream === OUTPUT ? "output" : "error", bytes);
    },
  };
  const { exports } = await WebAssembly.instantiate(module, { page });
  (exports.run as (requestSize: number) => void)(request.length);
}

/** Half of a surrogate pair has no UTF-8. */
function wellFormed(_key: string, value: unknown) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  run(data).catch((error) => {
    send({ kind: "reply", reply: { failure: { report: `The engine has crashed: ${error}`, marks: [] } } });
  });
});
