// What the page, the worker and the engine in `engine/lib.rs` say to each other.

export const STAGES = ["lowered", "typed", "optimized"] as const;
export type Stage = (typeof STAGES)[number];

/** All that a user can edit, and that a link holds. */
export interface Program {
  source: string;
  /** The call whose IR is shown, or nothing. */
  call: string;
  overlays: string;
  stage: Stage;
}

export interface Mark {
  from: number;
  to: number;
  message: string;
}

export interface Listing {
  text: string;
  isError: boolean;
}

export interface Reply {
  failure?: { report: string; marks: Mark[] };
  before?: Listing;
  after?: Listing | null;
}

export interface Job {
  module: WebAssembly.Module;
  program: Program;
}

export interface Printed {
  kind: "output" | "error" | "notice";
  text: string;
}

export type Message = Printed | { kind: "reply"; reply: Reply };
