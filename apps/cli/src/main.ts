#!/usr/bin/env node
import { VERSION } from "@trajmill/engine/version"
import manifest from "../../../package.json" with { type: "json" }

// The newest of Node's functions that we use. Without it, loading the program ends in a SyntaxError.
const isSupported = async () => typeof (await import("node:zlib")).crc32 === "function"

// Answered before the rest of the program is loaded.
if (process.argv.length === 3 && process.argv[2] === "--version") console.log(VERSION)
else if (await isSupported()) await (await import("./program.ts")).runProgram(process.argv)
else {
  const wanted = manifest.engines.node.replace("||", "or")
  console.error(`trajmill: needs Node ${wanted}, and this is Node ${process.versions.node}. Install a newer one.`)
  process.exitCode = 3
}
