import type { Stats } from "node:fs"
import { open, readFile, stat } from "node:fs/promises"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { fileError, reasonOf } from "@trajmill/io/errors"
import { type Mark, parseMarks } from "@trajmill/model/marks"
import { Refusal } from "../refusal.ts"

const stampOf = ({ ino, size, mtimeMs }: Stats) => `${ino} ${size} ${mtimeMs}`

const isSame = (a: Mark | null, b: Mark | null) => a?.mark === b?.mark && a?.note === b?.note

/** The file of `--marks`. Lines are only added, so no save can undo another, be it a second tab's or a second viewer's. */
export class MarkFile {
  /** Rises whenever the marks change. */
  revision = 0
  /** Why the file cannot be read just now. Its last sound marks stay on show. */
  problem: string | null = null
  private marks = new Map<string, Mark>()
  private stamp = ""
  private endsItsLine = true
  private readonly inTurn = oneAtATime()

  private constructor(readonly path: string) {}

  /** Makes the file if there is none, so that one which cannot be written shows before any work is done. */
  static async open(path: string): Promise<MarkFile> {
    const file = new MarkFile(path)
    try {
      await (await open(path, "a")).close()
      await file.load()
    } catch (cause) {
      throw fileError(path, `cannot hold the marks (${reasonOf(cause)}).`)
    }
    return file
  }

  of(id: string): Mark | null {
    return this.marks.get(id) ?? null
  }

  /** A copy, which later saves leave as it is. */
  all(): Map<string, Mark> {
    return new Map(this.marks)
  }

  private async load() {
    const stats = await stat(this.path)
    if (stampOf(stats) === this.stamp) return
    if (!stats.isFile()) throw new Error("it is not a regular file")
    const text = await readFile(this.path, "utf8")
    this.marks = parseMarks(text.replace(/^\ufeff/, ""))
    this.endsItsLine = /(^|\n)$/.test(text)
    this.stamp = stampOf(stats)
    this.revision++
  }

  /** Takes in what an editor or another viewer has written. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const failure = await this.load().catch(reasonOf)
      this.problem = failure ? `${this.path} cannot be read (${failure}).` : null
    })
  }

  private async append(mark: Mark) {
    const line = Buffer.from(`${this.endsItsLine ? "" : "\n"}${JSON.stringify(mark)}\n`)
    const file = await open(this.path, "a")
    try {
      const before = await file.stat()
      const { bytesWritten } = await file.write(line)
      const after = await file.stat()
      const isAlone = stampOf(before) === this.stamp && after.size === before.size + bytesWritten
      if (bytesWritten < line.length) {
        // Half a line would make the whole file unreadable.
        if (isAlone) await file.truncate(before.size)
        throw new Error("there is no room for it")
      }
      await file.datasync()
      // Otherwise the next look reads the file anew.
      if (isAlone) this.stamp = stampOf(after)
    } finally {
      await file.close()
    }
  }

  /**
   * Resolves once the mark is on the disk. `seen` is the mark that the reviewer means to replace. `isStale` says whether
   * a saved mark was made for another row than its id names now.
   */
  save(mark: Mark, seen: Mark | null, isStale?: (saved: Mark) => Promise<boolean>): Promise<void> {
    const failed = (cause: unknown) => {
      throw new Refusal(500, `${this.path} cannot take the mark (${reasonOf(cause)}).`)
    }
    return this.inTurn(async () => {
      await this.load().catch(failed)
      const now = this.of(mark.id)
      if (now && (await isStale?.(now))) {
        // Whoever takes it for this row's mark, and only edits its note, has not judged this row.
        if (seen && mark.mark === now.mark) throw new Refusal(409, "The mark with this id was made for another row.")
      } else if (isSame(now, mark.mark ? mark : null)) {
        // Marking a row again gives an old mark a digest.
        if (now?.digest || !mark.digest) return
      } else if (now && !isSame(now, seen))
        throw new Refusal(409, `Meanwhile it was marked ${now.mark} elsewhere${now.note ? `: ${now.note}` : "."}`)
      await this.append(mark).catch(failed)
      if (mark.mark) this.marks.set(mark.id, mark)
      else this.marks.delete(mark.id)
      this.endsItsLine = true
      this.revision++
    })
  }
}
