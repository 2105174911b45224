// The programs to pick from. All but the first are the project's own examples.

import callTracer from "../../examples/call_tracer.jl";
import fit from "../../examples/fit.jl";
import flopCounter from "../../examples/flop_counter.jl";
import generatedIr from "../../examples/generated_ir.jl";
import littleLanguage from "../../examples/little_language.jl";
import loadedDice from "../../examples/loaded_dice.jl";
import pinnedRand from "../../examples/pinned_rand.jl";
import shapes from "../../examples/shapes.jl";
import sparsity from "../../examples/sparsity.jl";
import taint from "../../examples/taint.jl";
import type { Program } from "./protocol.ts";
import welcome from "./welcome.jl";

/** Each file ends with what it prints, which the page shows anyway. */
function example(file: string, call = "", overlays = ""): Program {
  return { source: file.replace(/\n#= prints\n.*/s, ""), call, overlays, stage: "optimized" };
}

export const WELCOME = example(welcome, "grow(-3)", "Doubling()");

export const EXAMPLES = new Map([
  ["A first overlay", WELCOME],
  ["Loaded dice", example(loadedDice, "average_roll(10)", "LoadedDice()")],
  ["Tracing calls", example(callTracer, "Sorting.merged([1], [2])", "Tracer(Sorting, 0)")],
  ["Counting float operations", example(flopCounter, "evalpoly(2.0, (1.0, 2.0))", "Flops(0)")],
  ["Pinning random numbers", example(pinnedRand)],
  ["Tracking taint", example(taint)],
  ["Finding sparsity", example(sparsity)],
  ["Fitting by gradients", example(fit)],
  ["Generating IR", example(generatedIr)],
  ["A little language", example(littleLanguage)],
  ["Shapes and dispatch", example(shapes)],
]);
