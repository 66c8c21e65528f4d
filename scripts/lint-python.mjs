// Lints every Python file of the project with ruff's WebAssembly build, which needs only Node.
import { execFileSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-nodejs"

const RULES = ["E", "F", "W", "B"]
// This ships with the product. It runs in the oldest Python that a script may use, and has types throughout.
const HOST_FOLDER = "packages/scripts/src/"

const linterWith = (version, lint) =>
  new Workspace({ "line-length": 120, "target-version": version, lint }, PositionEncoding.Utf16)
const hostLinter = linterWith("py38", { select: [...RULES, "ANN", "I", "UP"] })
const otherLinter = linterWith("py39", { select: RULES })

const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.py"], {
  encoding: "utf8",
})
  .split("\0")
  .filter((file) => existsSync(file))

for (const file of files) {
  const linter = file.startsWith(HOST_FOLDER) ? hostLinter : otherLinter
  for (const { code, message, start_location: start } of linter.check(readFileSync(file, "utf8"))) {
    console.error(`${file}:${start.row}:${start.column}: ${code} ${message}`)
    process.exitCode = 1
  }
}
