import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { fileURLToPath } from "node:url"
import { Script } from "node:vm"
import { parentPort, threadId } from "node:worker_threads"

// A small run would spend half its time compiling, on every thread. So the build keeps V8's bytecode, which Node 20
// loads only for a script, and not for a module. Under another Node or other flags, V8 compiles as usual.

/** The build sets these. Each name has a hash in it, since V8 compares only the length of the source. */
declare const BUNDLES: Readonly<Record<"program" | "thread", string>>
/** True while the build runs a few commands, since V8 has bytecode only for what has run. */
declare const IS_REHEARSAL: boolean

/** Runs a bundle, and gives its exports. */
export function loadBundle<Exports>(name: keyof typeof BUNDLES): Exports {
  const bundle = new URL(BUNDLES[name], import.meta.url)
  const bytecode = new URL(`${bundle}.${process.version}-${process.platform}-${process.arch}`)
  const script = new Script(readFileSync(bundle, "latin1"), {
    filename: fileURLToPath(bundle),
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  })
  if (IS_REHEARSAL) {
    if (script.cachedDataRejected) throw new Error("V8 refuses the bytecode that it has just made.")
    const keep = () => writeFileSync(bytecode, script.createCachedData())
    // A thread is ended without warning.
    if (threadId === 1) parentPort?.on("message", keep)
    else if (!parentPort) process.on("exit", keep)
  }
  return script.runInThisContext()({}, createRequire(bundle), bundle.href, (url: string) => import(url))
}
