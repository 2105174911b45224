// A program in the fragment of a URL, which no server sees: JSON, deflated, in URL-safe Base64.

import { type Program, STAGES } from "./protocol.ts";

const PREFIX = "#program=";
// A short link can inflate to a thousand times its size.
const MOST_BYTES = 4 << 20;

export async function fragmentOf(program: Program): Promise<string> {
  const deflated = new Blob([JSON.stringify(program)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Gives nothing for a fragment of another kind, and throws for a damaged one. */
export async function programIn(fragment: string): Promise<Program | undefined> {
  if (!fragment.startsWith(PREFIX)) return undefined;
  const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const { source, call, overlays, stage } = await new Response(inflated.pipeThrough(atMost(MOST_BYTES))).json();
  if ([source, call, overlays].some((text) => typeof text !== "string") || !STAGES.includes(stage)) {
    throw new TypeError("this is no program");
  }
  return { source, call, overlays, stage };
}

function atMost(limit: number): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > limit) throw new RangeError("the program is too large");
      controller.enqueue(chunk);
    },
  });
}
