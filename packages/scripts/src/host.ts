import { join } from "node:path"
import type { Script, ScriptFiles } from "./common/schemas.ts"
import { interpreter } from "./python/interpreter.ts"
import { Host, type HostOptions, numbersOf } from "./script-host.ts"

export { ScriptStopped } from "./common/errors.ts"

export { Host, type HostOptions, numbersOf }

interface Shared {
  readonly entry: string
  readonly runId: string
  readonly host: Promise<Host>
}

/** This thread's shared hosts, with those that are still loading. */
const hosts = new Map<string, Shared>()

function forget(key: string, host: Promise<Host>) {
  if (hosts.get(key)?.host === host) hosts.delete(key)
}

/** In a process that lasts, each edit and each run would otherwise leave a host behind. */
async function closeEarlier(entry: string, runId: string) {
  for (const [key, known] of [...hosts].filter(([, known]) => known.entry === entry)) {
    const host = await known.host.catch(() => undefined)
    await host?.closeIfChanged()
    if (host?.hasEnded || known.runId !== runId) {
      forget(key, known.host)
      await host?.close()
    }
  }
}

/**
 * Gives this thread's host for a script, and starts one if none is running. Loading may throw `ScriptMistake`.
 * A host serves one run, since it may hold what it read from a file that has changed by the next.
 */
export async function hostFor(script: Script, files: ScriptFiles, options: HostOptions, runId = ""): Promise<Host> {
  const entry = join(files.folder, files.entry)
  const key = JSON.stringify([script.digest, entry, options, runId, process.cwd(), interpreter()])
  const known = hosts.get(key)?.host
  const starting = known ?? closeEarlier(entry, runId).then(() => Host.start(script, files, options))
  hosts.set(key, { entry, runId, host: starting })
  let host: Host | undefined
  try {
    host = await starting
    await host.loaded
  } catch (cause) {
    forget(key, starting)
    await host?.close()
    throw cause
  }
  if (known === undefined || !host.hasEnded) return host
  forget(key, starting)
  await host.close()
  return hostFor(script, files, options, runId)
}

/** Ends all of this thread's shared hosts. Their open calls throw `ScriptStopped`. */
export async function closeHosts(): Promise<void> {
  const closing = [...hosts.values()].map(async ({ host }) => (await host.catch(() => undefined))?.close())
  hosts.clear()
  await Promise.all(closing)
}
