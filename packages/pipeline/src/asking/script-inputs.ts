import { readFile } from "node:fs/promises"
import { basename, isAbsolute, relative, resolve } from "node:path"
import type { AnswerStore } from "@trajmill/engine/answer-store"
import { keyOf, sha256 } from "@trajmill/engine/digest"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { currentStamp, type FileRead, hasChanged } from "@trajmill/scripts/files/reads"
import { isStampOfFile } from "@trajmill/scripts/files/stamp"
import type { FilesUsed } from "@trajmill/scripts/files/use"

// A stored answer is good while the files that its script had read, such as a prompt, are as they were. Asking again
// costs money, so they are judged by content, and not by their times or where their folder lies.

/** The files that the script first read between two answers. It may keep what it read, so each record points back. */
interface InputRecord {
  readonly contents: ReadonlyArray<readonly [path: string, content: string]>
  readonly previous?: string
}

const OF_THE_MACHINE = /^\/(etc|usr(?!\/src)|lib|lib64|run|System|Library)\/|[\\/]\.[^\\/]+[\\/]/
const LARGEST_HASHED = 64 << 20

function portable(path: string): string {
  const fromHere = relative(process.cwd(), path)
  return fromHere.startsWith("..") || isAbsolute(fromHere) ? path : fromHere
}

/** Hidden files such as `.env`, and the machine's own outside the project, say how to reach a server and not what to ask. */
const isTracked = (path: string): boolean =>
  !basename(path).startsWith(".") && !(isAbsolute(path) && OF_THE_MACHINE.test(path))

/** What the script saw. If the file has changed since, that is unknown, and nothing will match it. */
async function contentAsRead(read: FileRead): Promise<string> {
  if (read.stamp === "absent" || read.kind === "module") return read.stamp
  const content = await contentOf(read.path)
  return hasChanged(read) ? "unknown" : content
}

async function contentOf(path: string): Promise<string> {
  const stamp = currentStamp({ kind: "file", path: resolve(path) })
  if (!isStampOfFile(stamp) || Number.parseInt(stamp, 10) > LARGEST_HASHED) return stamp
  return readFile(path).then(sha256, () => stamp)
}

export class ScriptInputs {
  private latest: string | undefined
  private readonly verdicts = new Map<string, boolean>()
  private readonly recorded = new Set<string>()
  private readonly inTurn = oneAtATime()

  constructor(
    private readonly store: AnswerStore,
    private readonly scriptDigest: string,
  ) {}

  /** Marks a file that the script both reads and writes, such as its own cache. */
  private ownKeyOf(path: string): string {
    return keyOf("own file", this.scriptDigest, path)
  }

  /** Gives the key that stands for all that the script has read so far. */
  record({ reads, written }: FilesUsed): Promise<string | undefined> {
    return this.inTurn(async () => {
      const contents: [string, string][] = []
      for (const read of reads) {
        const path = portable(read.path)
        const isFile = isStampOfFile(read.stamp) || read.stamp === "absent" || read.kind === "module"
        if (!isFile || read.kind === "listing" || read.isOnlyNamed || !isTracked(path)) continue
        contents.push([path, await contentAsRead(read)])
        this.recorded.add(path)
      }
      for (const path of written.map(portable))
        if (this.recorded.delete(path)) await this.store.write(this.ownKeyOf(path), { path })
      if (contents.length === 0) return this.latest
      const record: InputRecord = { contents, previous: this.latest }
      const key = keyOf("files", record)
      await this.store.write(key, record)
      this.verdicts.set(key, true)
      this.latest = key
      return key
    })
  }

  private async holds({ contents }: InputRecord): Promise<boolean> {
    for (const [path, content] of contents)
      if ((await contentOf(path)) !== content && !(await this.store.read(this.ownKeyOf(path)))) return false
    return true
  }

  /** `latest` is what `record` gave when the answer came. */
  async areUnchanged(latest: string | undefined): Promise<boolean> {
    if (latest === undefined) return true
    return this.inTurn(async () => {
      const unjudged: [string, InputRecord | undefined][] = []
      let key: string | undefined = latest
      while (key !== undefined && !this.verdicts.has(key)) {
        const record: InputRecord | undefined = (await this.store.read<InputRecord>(key))?.value
        unjudged.push([key, record])
        key = record?.previous
      }
      let holds = key === undefined || this.verdicts.get(key) === true
      for (const [judged, record] of unjudged.reverse()) {
        holds &&= record !== undefined && (await this.holds(record))
        this.verdicts.set(judged, holds)
      }
      return holds
    })
  }
}
