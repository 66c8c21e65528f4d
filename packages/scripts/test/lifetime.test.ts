import { execFile, spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { build } from "esbuild"
import { beforeAll, expect, it, onTestFinished, vi } from "vitest"
import { type Files, folderWith } from "./support.ts"

const OWNER = join(folderWith({}), "owner.mjs")

// Bundled as the executable is, since parts of a host run from the text of their functions.
beforeAll(async () => {
  await build({
    entryPoints: [fileURLToPath(new URL("owner.ts", import.meta.url))],
    outfile: OWNER,
    bundle: true,
    minifySyntax: true,
    platform: "node",
    format: "esm",
    target: "node20",
  })
})

const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: 60_000, interval: 20 })

// One that has ended stays listed, as Z, until it is waited for.
const isRunning = (pid: string) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout.toString())

const PRINTING: Files = {
  "json.py": `import json, os, sys
def transform(row):
    print("print é")
    os.write(1, b"descriptor\\n")
    os.system("echo subprocess")
    sys.stdout.write("unfinished")
    return json.load(open("word.json"))`,
  "fix.js": `import { readFileSync } from "node:fs"
export default () => {
  console.log("print é")
  console.error("error")
  process.stdout.write(Buffer.from("unfinished"))
  return JSON.parse(readFileSync("word.json"))
}`,
  "word.json": '"here"',
  "struct.py": "raise SystemExit",
}

it.each([
  ["json.py", "print é\ndescriptor\nsubprocess\nunfinished"],
  ["fix.js", "print é\nerror\nunfinished"],
])("%s runs in the working folder, prints to stderr and lets its owner end", async (name, stderr) => {
  const options = { cwd: folderWith(PRINTING), env: { ...process.env, LC_ALL: "C" } }
  expect(await promisify(execFile)(process.execPath, [OWNER, name], options)).toEqual({
    stdout: '{"reason":"here"}\n',
    stderr,
  })
})

const STUCK: Files = {
  "fix.py": `import os, re, subprocess
def transform(row):
    with open("started", "w") as file:
        file.write("%d %d" % (os.getpid(), subprocess.Popen(["sleep", "600"]).pid))
    re.match("(a+)+$", "a" * 99 + "b")`,
  "fix.mjs": `import { writeFileSync } from "node:fs"
export default () => { writeFileSync("started", "0 0"); for (;;); }`,
}

async function stuckOwner(name: string, place: string) {
  const cwd = folderWith(STUCK)
  const owner = spawn(process.execPath, [OWNER, name, place], { cwd })
  onTestFinished(() => void owner.kill("SIGKILL"))
  const started = () => readFileSync(join(cwd, "started"), "utf8")
  await eventually(() => expect(started()).toMatch(/\d \d/))
  return { owner, pids: started().split(" ") }
}

it.each(["process", "thread"])("a stuck Python and its subprocess end with the %s that owned them", async (place) => {
  const { owner, pids } = await stuckOwner("fix.py", place)
  expect(pids.map(isRunning)).toEqual([true, true])
  if (place === "thread") owner.stdin.write("\n")
  else owner.kill("SIGKILL")
  await eventually(() => expect(pids.map(isRunning)).toEqual([false, false]))
  if (place === "thread") expect(owner.exitCode).toBeNull()
})

it("stuck JavaScript ends with the thread that owned it", async () => {
  const { owner } = await stuckOwner("fix.mjs", "thread")
  owner.stdin.end("\n")
  expect(await once(owner, "exit")).toEqual([0, null])
})
