import type { Cache } from "@trajmill/engine/cache"
import { usageError } from "@trajmill/engine/errors"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { currentStamp, type FileRead, hasChanged } from "@trajmill/scripts/files/reads"
import { WrittenPaths } from "@trajmill/scripts/files/written"
import type { FileRecord } from "./file-records.ts"

/** Follows the records of one script's files. Each is looked at once, however many units depend on it. */
export class FileHistory {
  /** Whether nothing in a record, or in those before it, has changed. */
  private readonly verdicts = new Map<string, boolean>()
  /** The records of the units that this run uses, each with its cache. */
  private readonly used = new Map<string, Cache>()
  private readonly written = new WrittenPaths()
  private readonly own: WrittenPaths
  private readonly inTurn = oneAtATime()

  /** `ownPaths` are what `findOwnPaths` gave in the last run. */
  constructor(
    private readonly scriptName: string,
    private readonly site: string,
    ownPaths: ReadonlyArray<string>,
  ) {
    this.own = new WrittenPaths(ownPaths)
  }

  /** Whether a cached unit's files are as they were. */
  holds(latest: string | undefined, cache: Cache): Promise<boolean> {
    return this.inTurn(async () => {
      const unjudged: string[] = []
      let key = latest
      let holds = true
      while (holds && key !== undefined && !this.verdicts.has(key)) {
        const record: FileRecord | undefined = await cache.reread<FileRecord>(key)
        holds = record?.reads.every((read) => this.isAsItWas(read, record)) ?? false
        unjudged.push(key)
        key = record?.previous
      }
      holds &&= key === undefined || this.verdicts.get(key) === true
      for (const judged of unjudged) this.verdicts.set(judged, holds)
      return holds
    })
  }

  private isAsItWas(read: FileRead, { site }: FileRecord): boolean {
    // From another folder, the same code would have opened other paths.
    return this.own.covers(read) || (site === this.site && !hasChanged(read))
  }

  /** Call it for each unit whose output the run takes. */
  async use(latest: string | undefined, cache: Cache): Promise<void> {
    for (let key = latest; key !== undefined && !this.used.has(key); ) {
      this.used.set(key, cache)
      cache.keep(key)
      const record: FileRecord | undefined = await cache.reread<FileRecord>(key)
      this.addWritten(record?.written ?? [])
      const missed = record?.uncopied.find((path) => currentStamp({ kind: "file", path }) !== "absent")
      if (missed !== undefined)
        throw usageError(
          `${this.scriptName} ran from a copy, and did not find ${missed} there. Name that in the step's depends, or keep the script on a disk that the workers share.`,
        )
      key = record?.previous
    }
  }

  addWritten(paths: ReadonlyArray<string>): void {
    for (const path of paths) this.written.add(path)
  }

  /** The files that one unit read and another wrote, such as the script's own cache. They must not cause a rerun. */
  async findOwnPaths(): Promise<string[]> {
    const own = new Set<string>()
    for (const [key, cache] of this.written.isEmpty && this.own.isEmpty ? [] : this.used) {
      const record = await cache.reread<FileRecord>(key)
      for (const read of record?.reads ?? []) if (this.written.covers(read) || this.own.covers(read)) own.add(read.path)
    }
    return [...own].sort()
  }
}
