import type { MessagePort } from "node:worker_threads"
import type { ScriptFile } from "../common/schemas.ts"

export interface ThreadSetup {
  readonly scriptName: string
  readonly folder: string
  readonly entryUrl: string
  readonly files: ReadonlyArray<{ name: string; path: string; url: string; kind: ScriptFile["kind"] }>
  /** Absent when Node can load the files unaided, since hooks cost another thread. */
  readonly hooksUrl: string | undefined
  /** For a copy: the URLs from which packages are looked for. */
  readonly packageParents: ReadonlyArray<string>
  /** The script exports `readFile`, and each request holds its arguments. */
  readonly readsFiles: boolean
  readonly watchesMemory: boolean
  /** It starts on each row as that comes. */
  readonly isConcurrent: boolean
  readonly mediaPort: MessagePort
  /** Becomes 1 when `mediaPort` has a reply. */
  readonly mediaSignal: Int32Array
}

/** Bundlers rewrite `import()`, so the functions that run from their text are handed it. */
export type Import = <Module>(specifier: string) => Promise<Module>
