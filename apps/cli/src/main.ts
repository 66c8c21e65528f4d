#!/usr/bin/env node
import { VERSION } from "@trajmill/pipeline/version"

// Answered before the rest of the program is loaded.
if (process.argv.length === 3 && process.argv[2] === "--version") console.log(VERSION)
else await (await import("./program.ts")).runProgram(process.argv)
