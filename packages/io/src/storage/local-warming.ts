import * as fs from "node:fs"
import { setImmediate as letOthersRun } from "node:timers/promises"

// A thread that reads, hashes and writes in turn leaves the disk idle for most of the time, unless the files are in the
// page cache. Node cannot ask the kernel to fetch bytes early, so libuv's pool reads them, and they are thrown away.

const READS_AT_ONCE = 8
const PIECE_BYTES = 2 << 20
const FILES_AHEAD = 16
const BYTES_AHEAD = 16 << 20
/** A read of less is no part of a run through a file, and one further on than that begins a new run. */
const [LEAST_RUN_READ, LARGEST_GAP] = [1 << 17, 1 << 20]
const CHECKED_EVERY_BYTES = 8 << 20

let discarded: Buffer | undefined
let underWay = 0
const disk = { unchecked: 0, blocks: 0, isBusy: false }

/** Whether reads have lately had to go to the disk. If not, reading early would only copy everything twice. */
function isCold(bytes: number) {
  disk.unchecked += bytes
  if (disk.unchecked >= CHECKED_EVERY_BYTES) {
    const blocks = process.resourceUsage().fsRead
    Object.assign(disk, { unchecked: 0, blocks, isBusy: (blocks - disk.blocks) * 512 > CHECKED_EVERY_BYTES / 4 })
  }
  return disk.isBusy
}

/** A failure is met again, and reported, by the read that counts. */
function warm(file: string, offset: number) {
  discarded ??= Buffer.allocUnsafeSlow(PIECE_BYTES)
  try {
    const descriptor = fs.openSync(file, "r")
    underWay++
    fs.read(descriptor, discarded, 0, PIECE_BYTES, offset, () => {
      underWay--
      fs.close(descriptor, () => {})
    })
  } catch {}
}

/** Gives a function to call before each read of a file. It keeps ahead of a reader that runs through it. */
export function warmingOf(file: string, size: number) {
  let run = { start: 0, end: 0, warmed: 0 }
  return (offset: number, length: number): Promise<void> | undefined => {
    if (!isCold(length) || length < LEAST_RUN_READ) return undefined
    if (Math.abs(offset - run.end) > LARGEST_GAP) run = { start: offset, end: 0, warmed: 0 }
    run.end = offset + length
    // No further than it has come, so that a reader of a few scattered entries wastes little.
    const until = Math.min(size, run.end + Math.min(BYTES_AHEAD, offset - run.start))
    run.warmed = Math.max(run.warmed, run.end)
    for (; run.warmed < until && underWay < READS_AT_ONCE; run.warmed += PIECE_BYTES) warm(file, run.warmed)
    return underWay > 0 ? letOthersRun() : undefined
  }
}

/** Keeps ahead of a reader of many small files. */
export class FileWarmer {
  private warmed = new Set<string>()

  constructor(private readonly nameOf: (path: string) => string) {}

  /** `paths` are those that come next, in order. */
  async expect(paths: Iterable<string>): Promise<void> {
    if (!isCold(0)) return
    const [earlier, warmed] = [this.warmed, new Set<string>()]
    for (const path of paths) {
      if (!earlier.has(path)) {
        if (underWay >= READS_AT_ONCE) break
        warm(this.nameOf(path), 0)
      }
      if (warmed.add(path).size === FILES_AHEAD) break
    }
    this.warmed = warmed
    await letOthersRun()
  }
}
