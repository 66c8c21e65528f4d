import type { MediaReply, Report } from "../common/runner.ts"
import { stampOf } from "../files/stamp.ts"
import { answering } from "./answering.ts"
import { type FileWatch, watchFiles } from "./file-watch.ts"
import { hiddenMembers } from "./hidden-members.ts"
import { type Memory, watchMemory } from "./memory.ts"
import type { Import, ThreadSetup } from "./thread-setup.ts"
import { watchVariables } from "./variables.ts"

export type Request =
  | { readonly type: "row"; readonly call: number; readonly json: string }
  | { readonly type: "review"; readonly call: number }
  | { readonly type: "exit" }

type Call = (...given: unknown[]) => unknown

/** The functions of other files, which `serve` is handed. */
const PARTS = { answering, hiddenMembers, stampOf, watchFiles, watchMemory, watchVariables }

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

/** Gives a function that notes the modules which the hooks have loaded since it was last called. */
async function prepareLoaders(load: Import, { files, hooksUrl, packageParents, entryUrl }: ThreadSetup) {
  if (hooksUrl === undefined) return () => {}
  const { MessageChannel, receiveMessageOnPort } =
    await load<typeof import("node:worker_threads")>("node:worker_threads")
  const { createRequire, register } = await load<typeof import("node:module")>("node:module")
  const { readFileSync } = await load<typeof import("node:fs")>("node:fs")
  const { port1: loaded, port2: port } = new MessageChannel()
  const kinds = files.map(({ url, kind }) => [url, kind])
  register(hooksUrl, { data: { kinds, packageParents, port }, transferList: [port] })
  // Those hooks do not see `require`.
  const { extensions } = createRequire(entryUrl)
  const loadByPackageType = extensions[".js"]
  extensions[".js"] = (module, path) => {
    if (!files.some((file) => file.path === path && file.kind === "commonjs")) return loadByPackageType(module, path)
    module.paths.unshift(...packageParents.flatMap((parent) => createRequire(parent).resolve.paths("package") ?? []))
    const compiler = module as unknown as { _compile(source: string, path: string): unknown }
    return compiler._compile(new TextDecoder().decode(readFileSync(path)), path)
  }
  return (watch: FileWatch) => {
    for (let next = receiveMessageOnPort(loaded); next; next = receiveMessageOnPort(loaded))
      watch.note("file", new URL(next.message))
  }
}

async function memoryOf(
  load: Import,
  parts: typeof PARTS,
  setup: ThreadSetup,
  watch: FileWatch,
  module: object,
  fn: object,
): Promise<Memory> {
  const { remembersRows } = { ...fn, ...(module as { default?: object }).default, ...module } as {
    remembersRows?: unknown
  }
  const declared = typeof remembersRows === "boolean" ? remembersRows : null
  if (!setup.watchesMemory || declared !== null) return parts.watchMemory(declared, watch)
  const { readFileSync } = await load<typeof import("node:fs")>("node:fs")
  const code = setup.files.filter(({ kind }) => kind === "module" || kind === "commonjs")
  const sources = code.map(({ path }) => readFileSync(path, "utf8"))
  return parts.watchMemory(declared, watch, parts.watchVariables(fn, sources, await parts.hiddenMembers(load)))
}

async function serve(
  load: Import,
  parts: typeof PARTS & { memoryOf: typeof memoryOf; prepareLoaders: typeof prepareLoaders },
  setup: ThreadSetup,
) {
  const { parentPort, receiveMessageOnPort } = await load<typeof import("node:worker_threads")>("node:worker_threads")
  const { scriptName, files, mediaPort, mediaSignal } = setup
  const report = (message: Report) => parentPort?.postMessage(message)
  const ownName = (file: string) => files.find(({ path, url }) => file === path || file === url)?.name
  const { answer, describe, toJson } = parts.answering(scriptName, ownName)
  const mediaError = (message: string) => Object.assign(new Error(message), { name: "MediaError" })
  // The script's own line may lie far below a library's.
  Error.stackTraceLimit = 100
  process.on("uncaughtExceptionMonitor", (cause) => {
    if (process.listenerCount("uncaughtException") > 0) return
    report({ type: "ended", how: `left an error uncaught (${describe(cause)})` })
  })

  const noteModules = await parts.prepareLoaders(load, setup)
  const watch = await parts.watchFiles(load, parts.stampOf, setup.folder)
  function reportFiles() {
    noteModules(watch)
    report({ type: "files", events: watch.take() })
  }

  let module: { default?: unknown; readFile?: unknown }
  try {
    module = await load(setup.entryUrl)
  } catch (cause) {
    return report({ type: "mistake", message: describe(cause) })
  }
  const exported = module.default as { default?: unknown; readFile?: unknown } | undefined
  // CommonJS keeps its exports one level down.
  const byDefault = typeof exported === "function" ? exported : exported?.default
  const fn = setup.readsFiles ? (module.readFile ?? exported?.readFile) : byDefault
  if (typeof fn !== "function") {
    const message = `${scriptName}: has no default export that is a function, as in \`export default (row) => row\`.`
    return report({ type: "mistake", message })
  }

  const memory = await parts.memoryOf(load, parts, setup, watch, module, fn)

  function readNow(call: number, part: unknown): Buffer {
    Atomics.store(mediaSignal, 0, 0)
    report({ type: "read", call, partJson: toJson(part) })
    while (Atomics.load(mediaSignal, 0) === 0) Atomics.wait(mediaSignal, 0, 0)
    const reply: MediaReply = receiveMessageOnPort(mediaPort)?.message
    if ("error" in reply) throw mediaError(reply.error)
    return Buffer.from(reply.bytes.buffer)
  }

  async function answerRow(call: number, json: string) {
    if (setup.watchesMemory && memory.isKnownToRemember())
      return report({ type: "answer", call, answer: { reason: "not-asked" } })
    let open = true
    function read(part: unknown) {
      if (!open) throw mediaError("media.read works only in the call that was given this media")
      return readNow(call, part)
    }
    const result = await answer(() =>
      setup.readsFiles ? (fn as Call)(...JSON.parse(json)) : (fn as Call)(JSON.parse(json), { read }),
    )
    open = false
    if (setup.isConcurrent) reportFiles()
    report({ type: "answer", call, answer: result })
    memory.checkIfDue()
  }

  function respond(request: Request) {
    if (request.type === "row") return answerRow(request.call, request.json)
    if (request.type === "exit") {
      // After the script's own handlers, which may write.
      process.on("exit", reportFiles)
      process.exit()
    }
    reportFiles()
    return report({ type: "review", call: request.call, signs: memory.signs() })
  }

  let previous = Promise.resolve()
  parentPort?.on("message", (request: Request) => {
    if (setup.isConcurrent) void respond(request)
    else previous = previous.then(() => respond(request))
  })
  report({ type: "loaded" })
}

const partsAsText = Object.entries({ ...PARTS, memoryOf, prepareLoaders }).map(([name, part]) => `${name}: ${part}`)

/** Text, so that no bundle needs a file beside it. */
export const THREAD_PROGRAM = `(async (load) => {
  const { workerData } = await load("node:worker_threads")
  await (${printToStderr})(load)
  await (${serve})(load, { ${partsAsText.join(",\n")} }, workerData)
})((specifier) => import(specifier))`
