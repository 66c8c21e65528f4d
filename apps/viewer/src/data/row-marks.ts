import { groupBy } from "@trajmill/engine/collections"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import type { Mark } from "@trajmill/model/marks"
import {
  type DigestedMark,
  type DigestedRow,
  findStaleMarks,
  hasDigest,
  isDigestOf,
} from "@trajmill/pipeline/keyed/stale-marks"
import type { StaleMark } from "../api.ts"
import { Refusal } from "../refusal.ts"
import type { Dataset, ReadablePart } from "./dataset.ts"
import type { MarkFile } from "./mark-file.ts"

const withoutDigest = ({ digest: _, ...mark }: Mark): Mark => mark

/** The file's marks as they bear on one dataset. A mark that was made for another row is not its id's mark. */
export class RowMarks {
  /** That of the file, as of the last `update`. */
  revision = -1
  private marks: ReadonlyMap<string, Mark> = new Map()
  /** For each line of the file that has been judged. Null if it is not stale. */
  private readonly verdicts = new WeakMap<Mark, StaleMark | null>()
  private readonly inTurn = oneAtATime()

  constructor(
    private readonly file: MarkFile,
    private readonly dataset: Dataset<ReadablePart>,
  ) {}

  of(id: string): Mark | null {
    const mark = this.marks.get(id)
    return mark && !this.verdicts.get(mark) ? withoutDigest(mark) : null
  }

  staleOf(id: string): StaleMark | null {
    const mark = this.marks.get(id)
    return (mark && this.verdicts.get(mark)) ?? null
  }

  async digestOf(id: string): Promise<string | undefined> {
    const found = this.dataset.find(id)
    return found && (await found.part.digests.at([found.place]))[0]?.digest
  }

  private async judge(marks: ReadonlyArray<Mark>): Promise<void> {
    const due = marks.filter((mark): mark is DigestedMark => hasDigest(mark) && !this.verdicts.has(mark))
    for (const [part, own] of groupBy(due, ({ id }) => this.dataset.find(id)?.part)) {
      if (!part) continue
      const rows = await part.digests.at(own.map(({ id }) => this.dataset.find(id)?.place as number))
      const placed = own.map((mark, at) => ({ mark, row: rows[at] }))
      const stale = await findStaleMarks(placed, part.digests.withText)
      for (const mark of own) this.verdicts.set(mark, null)
      for (const { mark, movedTo = null } of stale) this.verdicts.set(mark, { mark: withoutDigest(mark), movedTo })
    }
  }

  /** Takes in what the file holds now. No mark is shown before it has been judged. */
  update(): Promise<void> {
    return this.inTurn(async () => {
      const { revision } = this.file
      if (revision === this.revision) return
      const marks = this.file.all()
      await this.judge([...marks.values()])
      this.marks = marks
      this.revision = revision
    })
  }

  /** The mark's own `digest`, if it has one, is that of the row which the reviewer saw. */
  async save(mark: Mark, seen: Mark | null): Promise<void> {
    const { id } = mark
    const digest = await this.digestOf(id)
    const row: DigestedRow | undefined = digest === undefined ? undefined : { id, digest }
    if (row && mark.digest && !isDigestOf(mark.digest, row))
      throw new Refusal(410, "The id names another row than when the mark was made. Give it up, and look at the row.")
    const isStale = async (saved: Mark): Promise<boolean> => {
      await this.judge([saved])
      return !!this.verdicts.get(saved)
    }
    await this.file.save(mark.mark ? { ...mark, digest } : withoutDigest(mark), seen, isStale)
  }
}
