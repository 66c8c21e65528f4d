import { basename, dirname, join, relative, sep } from "node:path"
import type { Placement } from "../common/placement.ts"
import type { FileEvent } from "../common/runner.ts"
import type { ScriptFiles } from "../common/schemas.ts"
import { filesNamedIn } from "./named.ts"
import { type FileRead, hasChanged, stampOfNames } from "./reads.ts"
import { isStampOfFile } from "./stamp.ts"
import { WrittenPaths } from "./written.ts"

/** What one process of a script has done with files since it was last asked. */
export interface FilesUsed {
  readonly reads: ReadonlyArray<FileRead>
  readonly written: ReadonlyArray<string>
  /** Where the script ran from a copy: the originals of the files that it looked for in vain beside itself. */
  readonly uncopied: ReadonlyArray<string>
}

/** What changes by itself, and trajmill's own work. /dev/shm is an ordinary folder. */
const UNTRACKED = /^\/(proc|sys|dev(?!\/shm))(\/|$)|[\\/]\.trajmill([\\/]|$)/
/** The latest are looked at again each time, so this bounds the cost of a script that opens one for each row. */
const WATCHED_DATABASES = 64

/** Sorts the events of one process into what the script depends on and what is its own work. */
export class FileUse {
  /** The local modules that bundling could not foresee, such as those that Python found through `sys.path`. */
  readonly modules: FileRead[] = []
  /** Whether the script has both looked at and written some file, in which it may therefore remember rows. */
  hasRewritten = false

  private readonly bundled: ReadonlySet<string>
  private readonly lookedAt = new Set<string>()
  private readonly written = new WrittenPaths()
  private readonly namesWritten = new Map<string, string[]>()
  private databases: FileRead[] = []
  private events: FileEvent[] = []
  private named: FileRead[]

  /** Make it before the script starts. */
  constructor(
    private readonly files: ScriptFiles,
    private readonly placement: Placement,
  ) {
    const folders = [files.folder, placement.folder]
    this.bundled = new Set(folders.flatMap((folder) => files.contents.map(({ path }) => join(folder, path))))
    this.named = filesNamedIn(files, [process.cwd(), placement.folder])
  }

  receive(events: ReadonlyArray<FileEvent>): void {
    for (const event of events) {
      if (!this.isTracked(event)) continue
      this.events.push(event)
      if (event.kind === "module") this.modules.push(event)
    }
  }

  take(): FilesUsed {
    const events = this.events.splice(0)
    const reads: FileRead[] = this.named.splice(0).filter((read) => this.isTracked(read))
    const written: string[] = []
    for (const event of events) {
      if (event.kind === "written") written.push(event.path)
      else if (event.kind !== "listing") reads.push(event)
      if (event.kind === "file" || event.kind === "database") this.lookedAt.add(event.path)
    }
    written.push(...this.changedDatabases(reads))
    for (const path of written) this.noteWritten(path)
    for (const event of events) if (event.kind === "listing") reads.push(this.readOfListing(event.path, event.names))

    const others: FileRead[] = []
    const uncopied: string[] = []
    for (const read of reads) {
      if (this.written.covers(read)) {
        this.hasRewritten ||= this.lookedAt.has(read.path)
      } else if (!this.placement.isInCopy(read.path)) others.push(read)
      else if (read.stamp === "absent") {
        const original = join(this.files.folder, relative(this.placement.folder, read.path))
        uncopied.push(original)
        others.push({ ...read, path: original })
      }
    }
    return { reads: others, written, uncopied }
  }

  /** A file that this process has found, and that an earlier one wrote. It takes nothing. */
  foundWorkOf(earlier: FileUse): string | undefined {
    return this.events.find((event) => "stamp" in event && isStampOfFile(event.stamp) && earlier.written.covers(event))
      ?.path
  }

  private isTracked({ path }: { readonly path: string }): boolean {
    return !this.bundled.has(path) && !UNTRACKED.test(path)
  }

  /** No hook sees a database being written, so one that changes while the script runs counts as the script's own. */
  private changedDatabases(reads: ReadonlyArray<FileRead>): string[] {
    const open = [...this.databases, ...reads.filter(({ kind }) => kind === "database")]
    const changed = new Set(open.filter(hasChanged))
    this.databases = open.filter((read) => !changed.has(read)).slice(-WATCHED_DATABASES)
    return [...changed].map(({ path }) => path)
  }

  private noteWritten(path: string): void {
    this.written.add(path)
    this.hasRewritten ||= this.lookedAt.has(path)
    const names = this.namesWritten.get(dirname(path)) ?? []
    this.namesWritten.set(dirname(path), names)
    if (!path.endsWith(sep)) names.push(basename(path))
  }

  private readOfListing(path: string, names: ReadonlyArray<string> | null): FileRead {
    const without = [...(this.namesWritten.get(path) ?? [])]
    return { kind: "listing", path, stamp: names === null ? "absent" : stampOfNames(names, without), without }
  }
}
