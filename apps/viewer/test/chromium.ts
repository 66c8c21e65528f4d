import { existsSync } from "node:fs"
import { delimiter, join } from "node:path"

const NAMES = ["chromium", "chromium-browser", "google-chrome"]
const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)))

/** Naming a browser in CHROMIUM makes the tests run, so they fail if it is not there. */
export const CHROMIUM = process.env.CHROMIUM || onPath.find((path) => existsSync(path))

if (!CHROMIUM) process.stderr.write("Skipped the browser tests: no Chromium is on PATH, and CHROMIUM names none.\n")
