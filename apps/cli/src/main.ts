#!/usr/bin/env node
import { VERSION } from "@trajmill/engine/version"
import manifest from "../../../package.json" with { type: "json" }
import type * as Program from "./program.ts"

/** They hold for all threads, and the bundles' bytecode is valid only under them. */
const V8_FLAGS = [
  // On a large machine V8 lets each thread's heap grow to four times what it holds before it collects.
  "--heap-growing-percent=30",
  // With that alone, a worker would collect its whole small heap several times a second.
  "--initial-old-space-size=56",
  // A batch of rows that outlives one collection would make V8 take all later rows for long-lived.
  "--no-allocation-site-pretenuring",
  // Our threads fill every core, so helpers only wait for one another.
  "--no-parallel-scavenge",
  // Each thread compiles the same code. With a third of the inlining, that takes 40% less, and the code is as fast.
  "--max-inlined-bytecode-size-cumulative=300",
  // V8 drops the bytecode of what has not run lately, and the build would then not keep what runs at the start.
  "--no-flush-bytecode",
]

// The newest of Node's functions that we use.
const isSupported = async () => typeof (await import("node:zlib")).crc32 === "function"

// Answered before the rest of the program is loaded.
if (process.argv.length === 3 && process.argv[2] === "--version") console.log(VERSION)
else if (await isSupported()) {
  const [{ setFlagsFromString }, { loadBundle }] = await Promise.all([import("node:v8"), import("./bundles.ts")])
  setFlagsFromString(V8_FLAGS.join(" "))
  await loadBundle<typeof Program>("program").runProgram(process.argv)
} else {
  const wanted = manifest.engines.node.replace("||", "or")
  console.error(`trajmill: needs Node ${wanted}, and this is Node ${process.versions.node}. Install a newer one.`)
  process.exitCode = 3
}
