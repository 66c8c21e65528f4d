import { join } from "node:path"
import type { Answer } from "./answer.ts"
import { CallQueue } from "./call-queue.ts"
import { ScriptStopped } from "./common/errors.ts"
import { changedImport, ImportedFile } from "./common/imported.ts"
import type { ReadMedia } from "./common/media.ts"
import { type Placement, place } from "./common/placement.ts"
import type { Script, ScriptFiles } from "./common/schemas.ts"
import { startJavaScript } from "./javascript/runner.ts"
import { interpreter } from "./python/interpreter.ts"
import { startPython } from "./python/runner.ts"

export { ScriptStopped } from "./common/errors.ts"

export { changedImport, ImportedFile }

export interface HostOptions {
  /** The function that a Python script defines. JavaScript always has a default export. */
  readonly functionName: string
  /** For each call, from when the script is free to start on it. */
  readonly timeoutSeconds: number
}

export interface Host {
  /** Whether the script's integers are exact, or all of its numbers are doubles. */
  readonly numbers: "exact" | "doubles"
  /** Concurrent calls run in order. If the script stops, all throw the `ScriptStopped` that names the row it had. */
  call(json: string, label: string, readMedia: ReadMedia): Promise<Answer>
  /** Throws `ScriptStopped` if the files that the script runs from are no longer as they were bundled. */
  requireUnchanged(): Promise<void>
  /** The local modules that bundling could not foresee, such as those that Python found through `sys.path`. */
  otherImports(): ImportedFile[]
}

class ScriptHost implements Host {
  readonly numbers: Host["numbers"]
  readonly queue: CallQueue
  private change: ScriptStopped | undefined
  private closing: Promise<void> | undefined

  constructor(
    private readonly script: Script,
    private readonly files: ScriptFiles,
    private readonly placement: Placement,
    { functionName, timeoutSeconds }: HostOptions,
  ) {
    this.numbers = script.language === "python" ? "exact" : "doubles"
    this.queue = new CallQueue(script.name, timeoutSeconds, (report) =>
      script.language === "python"
        ? startPython(join(placement.folder, files.entry), functionName, report)
        : startJavaScript(files, placement, report),
    )
  }

  call(json: string, label: string, readMedia: ReadMedia): Promise<Answer> {
    return this.queue.call(json, label, readMedia)
  }

  otherImports(): ImportedFile[] {
    const bundled = new Set(this.files.contents.map(({ path }) => join(this.placement.folder, path)))
    return this.queue.imported.filter(({ path }) => !bundled.has(path))
  }

  async requireUnchanged(): Promise<void> {
    await this.closeIfChanged()
    if (this.change !== undefined) throw this.change
  }

  /** For good, even if the edit is undone: the script may have read the file meanwhile. */
  async closeIfChanged(): Promise<void> {
    const wasRemoved = () => this.placement.isCopy && this.closing !== undefined
    const file = (await this.placement.changedFile()) ?? (await changedImport(this.otherImports()))
    if (file === undefined || wasRemoved()) return
    this.change ??= new ScriptStopped(`${file} changed while ${this.script.name} was running. Start the run again.`)
    await this.close(this.change)
  }

  close(error = new ScriptStopped(`${this.script.name} was closed.`)): Promise<void> {
    this.closing ??= this.queue.stop(error).then(() => this.placement.remove())
    return this.closing
  }
}

/** This thread's hosts, with those that are still loading. */
const hosts = new Map<string, { readonly entry: string; readonly host: Promise<ScriptHost> }>()

function forget(key: string, host: Promise<ScriptHost>) {
  if (hosts.get(key)?.host === host) hosts.delete(key)
}

/** In a process that lasts, each edit would otherwise leave a host behind. */
async function closeEarlierVersions(entry: string) {
  for (const [key, known] of [...hosts].filter(([, known]) => known.entry === entry)) {
    const host = await known.host.catch(() => undefined)
    await host?.closeIfChanged()
    if (host?.queue.hasEnded) {
      forget(key, known.host)
      await host.close()
    }
  }
}

async function start(entry: string, script: Script, files: ScriptFiles, options: HostOptions) {
  await closeEarlierVersions(entry)
  const placement = await place(files)
  try {
    return new ScriptHost(script, files, placement, options)
  } catch (cause) {
    placement.remove()
    throw cause
  }
}

/** Gives this thread's host for a script, and starts one if none is running. Loading may throw `ScriptMistake`. */
export async function hostFor(script: Script, files: ScriptFiles, options: HostOptions): Promise<Host> {
  const entry = join(files.folder, files.entry)
  const { functionName, timeoutSeconds } = options
  const key = JSON.stringify([script.digest, entry, functionName, timeoutSeconds, process.cwd(), interpreter()])
  const known = hosts.get(key)?.host
  const starting = known ?? start(entry, script, files, options)
  hosts.set(key, { entry, host: starting })
  let host: ScriptHost | undefined
  try {
    host = await starting
    await host.queue.loaded
  } catch (cause) {
    forget(key, starting)
    await host?.close()
    throw cause
  }
  if (known === undefined || !host.queue.hasEnded) return host
  forget(key, starting)
  await host.close()
  return hostFor(script, files, options)
}

/** Ends all of this thread's hosts. Their open calls throw `ScriptStopped`. */
export async function closeHosts(): Promise<void> {
  const closing = [...hosts.values()].map(async ({ host }) => (await host.catch(() => undefined))?.close())
  hosts.clear()
  await Promise.all(closing)
}
