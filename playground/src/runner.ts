// Starts and stops the worker that runs a program.

import type { Job, Message, Printed, Program, Reply } from "./protocol.ts";

let compiled: Promise<WebAssembly.Module> | undefined;

/** Downloads the engine once. After a failure, the next call tries again. */
export function loadEngine(): Promise<WebAssembly.Module> {
  compiled ??= WebAssembly.compileStreaming(fetch("engine.wasm")).catch((error) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

/** Runs a program until it ends or the signal stops it. A stop rejects the promise. */
export async function run(program: Program, signal: AbortSignal, print: (printed: Printed) => void): Promise<Reply> {
  const job: Job = { module: await loadEngine(), program };
  signal.throwIfAborted();
  const worker = new Worker("worker.js");
  return new Promise<Reply>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.addEventListener("error", () => reject(new Error("its worker did not start")));
    worker.addEventListener(
      "message",
      ({ data }: MessageEvent<Message>) => (data.kind === "reply" ? resolve(data.reply) : print(data)),
      { signal },
    );
    worker.postMessage(job);
  }).finally(() => worker.terminate());
}
