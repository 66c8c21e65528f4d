import { extname, join, resolve } from "node:path"
import { pathToFileURL } from "node:url"
import { MessageChannel, Worker } from "node:worker_threads"
import { messageOf, ScriptMistake } from "../common/errors.ts"
import type { Placement } from "../common/placement.ts"
import { READ_FILE } from "../common/readers.ts"
import { type Report, type Runner, type RunnerOptions, withinGrace } from "../common/runner.ts"
import type { ScriptFile, ScriptFiles } from "../common/schemas.ts"
import { LOADER_HOOKS_URL } from "./loader-hooks.ts"
import { type Request, THREAD_PROGRAM } from "./thread-program.ts"
import type { ThreadSetup } from "./thread-setup.ts"

const urlOf = (...parts: string[]) => pathToFileURL(resolve(...parts)).href

/** An `import()` of a name that is worked out as the script runs. Only the hooks see what it loads. */
const COMPUTED_IMPORT = /\bimport\s*\((?!\s*["'][^"']*["']\s*\))/

const importsComputedName = ({ kind, base64 }: ScriptFile) =>
  (kind === "module" || kind === "commonjs") && COMPUTED_IMPORT.test(Buffer.from(base64, "base64").toString())

export function startJavaScript(
  files: ScriptFiles,
  placement: Placement,
  { functionName, watchesMemory = false, concurrency }: RunnerOptions,
  report: (report: Report) => void,
): Runner {
  const { folder, isCopy } = placement
  const needsHooks =
    isCopy ||
    files.contents.some(importsComputedName) ||
    files.contents.some(({ path, kind }) => kind !== "dependency" && ![".mjs", ".cjs"].includes(extname(path)))
  // In that release alone, a thread that registers module hooks hangs.
  if (needsHooks && process.versions.node.startsWith("22.2.")) {
    throw new ScriptMistake(`${files.entry}: Node 22.2 cannot load this script on a thread. Use Node 22.3 or later.`)
  }
  const media = new MessageChannel()
  const mediaSignal = new Int32Array(new SharedArrayBuffer(4))
  const setup: ThreadSetup = {
    scriptName: files.entry,
    folder,
    entryUrl: urlOf(folder, files.entry),
    files: files.contents.map(({ path, kind }) => ({
      name: path,
      kind,
      path: join(folder, path),
      url: urlOf(folder, path),
    })),
    hooksUrl: needsHooks ? LOADER_HOOKS_URL : undefined,
    packageParents: isCopy ? [urlOf(files.folder, files.entry), urlOf(files.entry)] : [],
    readsFiles: functionName === READ_FILE,
    watchesMemory,
    isConcurrent: concurrency !== undefined,
    mediaPort: media.port2,
    mediaSignal,
  }
  const thread = new Worker(THREAD_PROGRAM, {
    eval: true,
    // The parent's own flags, such as --input-type or a loader, are not for this program.
    // Node 26 warns of `module.register`, whose successor Node 20 lacks.
    execArgv: ["--disable-warning=DEP0205"],
    workerData: setup,
    transferList: [media.port2],
  })
  let fault: string | undefined
  thread.on("message", report)
  // This can overtake the answers to earlier rows, which "exit" cannot.
  thread.on("error", (cause) => {
    fault = `stopped (${messageOf(cause)})`
  })
  const ended = new Promise<void>((resolve) =>
    thread.once("exit", (status) => {
      report({ type: "ended", how: fault ?? `exited with status ${status}` })
      resolve()
    }),
  )
  thread.unref()

  const send = (request: Request) => thread.postMessage(request)

  return {
    call: (call, json) => send({ type: "row", call, json }),
    review: (call) => send({ type: "review", call }),
    // The thread blocks while it waits, so only one call can be waiting.
    giveMedia(_, reply) {
      if ("bytes" in reply) {
        // A view would take the whole of its buffer along.
        const bytes = new Uint8Array(reply.bytes)
        media.port1.postMessage({ bytes }, [bytes.buffer])
      } else media.port1.postMessage(reply)
      Atomics.store(mediaSignal, 0, 1)
      Atomics.notify(mediaSignal, 0)
    },
    async stop(state) {
      if (state === "idle") {
        send({ type: "exit" })
        await withinGrace(ended)
      }
      await withinGrace(thread.terminate())
      media.port1.close()
    },
  }
}
