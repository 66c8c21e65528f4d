import type { MessagePort } from "node:worker_threads"
import type { MediaReply, Report } from "../common/runner.ts"
import type { ScriptFile } from "../common/schemas.ts"
import { answering } from "./answering.ts"

export interface ThreadSetup {
  readonly scriptName: string
  readonly entryUrl: string
  readonly files: ReadonlyArray<{ name: string; path: string; url: string; kind: ScriptFile["kind"] }>
  /** Absent when Node can load the files unaided, since hooks cost another thread. */
  readonly hooksUrl: string | undefined
  /** For a copy: the URLs from which packages are looked for. */
  readonly packageParents: ReadonlyArray<string>
  readonly mediaPort: MessagePort
  /** Becomes 1 when `mediaPort` has a reply. */
  readonly mediaSignal: Int32Array
}

type Import = <Module>(specifier: string) => Promise<Module>

// The functions below run from their text, so each must use nothing outside itself.

/** A thread's streams pass through its parent, which would lose what is printed just before the thread is stopped. */
async function printToStderr(load: Import) {
  const { writeSync } = await load<typeof import("node:fs")>("node:fs")
  const pause = new Int32Array(new SharedArrayBuffer(4))
  function print(chunk: string | Uint8Array, encoding: BufferEncoding) {
    let rest = typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk
    while (rest.length > 0) {
      try {
        rest = rest.subarray(writeSync(2, rest))
      } catch (cause) {
        if ((cause as NodeJS.ErrnoException).code !== "EAGAIN") return
        Atomics.wait(pause, 0, 0, 5)
      }
    }
  }
  for (const stream of [process.stdout, process.stderr]) {
    stream._writev = (chunks, done) => {
      for (const { chunk, encoding } of chunks) print(chunk, encoding)
      done()
    }
  }
}

async function prepareLoaders(load: Import, { files, hooksUrl, packageParents, entryUrl }: ThreadSetup) {
  if (hooksUrl === undefined) return
  const { createRequire, register } = await load<typeof import("node:module")>("node:module")
  const { readFileSync } = await load<typeof import("node:fs")>("node:fs")
  register(hooksUrl, { data: { kinds: files.map(({ url, kind }) => [url, kind]), packageParents } })
  // Those hooks do not see `require`.
  const { extensions } = createRequire(entryUrl)
  const loadByPackageType = extensions[".js"]
  extensions[".js"] = (module, path) => {
    if (!files.some((file) => file.path === path && file.kind === "commonjs")) return loadByPackageType(module, path)
    module.paths.unshift(...packageParents.flatMap((parent) => createRequire(parent).resolve.paths("package") ?? []))
    const compiler = module as unknown as { _compile(source: string, path: string): unknown }
    return compiler._compile(new TextDecoder().decode(readFileSync(path)), path)
  }
}

async function serve(load: Import, answeringFor: typeof answering, setup: ThreadSetup) {
  const { parentPort, receiveMessageOnPort } = await load<typeof import("node:worker_threads")>("node:worker_threads")
  const { scriptName, files, mediaPort, mediaSignal } = setup
  const report = (message: Report) => parentPort?.postMessage(message)
  const ownName = (file: string) => files.find(({ path, url }) => file === path || file === url)?.name
  const { answer, describe, toJson } = answeringFor(scriptName, ownName)
  const mediaError = (message: string) => Object.assign(new Error(message), { name: "MediaError" })
  // The script's own line may lie far below a library's.
  Error.stackTraceLimit = 100
  process.on("uncaughtExceptionMonitor", (cause) => {
    if (process.listenerCount("uncaughtException") > 0) return
    report({ type: "ended", how: `left an error uncaught (${describe(cause)})` })
  })

  let exported: unknown
  try {
    exported = (await load<{ default?: unknown }>(setup.entryUrl)).default
  } catch (cause) {
    return report({ type: "mistake", message: describe(cause) })
  }
  // CommonJS that was compiled from a module keeps its default export one level down.
  const fn = typeof exported === "function" ? exported : (exported as { default?: unknown } | undefined)?.default
  if (typeof fn !== "function") {
    const message = `${scriptName}: has no default export that is a function, as in \`export default (row) => row\`.`
    return report({ type: "mistake", message })
  }

  function readNow(part: unknown): Buffer {
    Atomics.store(mediaSignal, 0, 0)
    report({ type: "read", partJson: toJson(part) })
    while (Atomics.load(mediaSignal, 0) === 0) Atomics.wait(mediaSignal, 0, 0)
    const reply: MediaReply = receiveMessageOnPort(mediaPort)?.message
    if ("error" in reply) throw mediaError(reply.error)
    return Buffer.from(reply.bytes.buffer)
  }

  let previous = Promise.resolve()
  parentPort?.on("message", (json: string | null) => {
    previous = previous.then(async () => {
      if (json === null) process.exit()
      let open = true
      function read(part: unknown) {
        if (!open) throw mediaError("media.read works only in the call that was given this media")
        return readNow(part)
      }
      const result = await answer(() => fn(JSON.parse(json), { read }))
      open = false
      report({ type: "answer", answer: result })
    })
  })
  report({ type: "loaded" })
}

/** Text, so that no bundle needs a file beside it. Bundlers rewrite `import()`, so the functions are handed it. */
export const THREAD_PROGRAM = `(async (load) => {
  const { workerData } = await load("node:worker_threads")
  await (${printToStderr})(load)
  await (${prepareLoaders})(load, workerData)
  await (${serve})(load, ${answering}, workerData)
})((specifier) => import(specifier))`
