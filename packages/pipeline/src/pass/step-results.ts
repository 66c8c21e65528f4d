import type { DraftMedia } from "@trajmill/dialects/dialect"
import type { NamedDraft } from "@trajmill/dialects/plain/print"
import { Dictionary } from "@trajmill/engine/collections"
import { asBuffer } from "@trajmill/io/json/values"
import type { MediaCheck } from "@trajmill/io/media/probe"
import type { MeasuredSink } from "@trajmill/io/storage/writing"
import { inspect } from "@trajmill/media/inspect"
import { RowKeeper } from "../table/facts.ts"
import type { IndexedRow } from "./batches.ts"
import { isKept, type PassingRow, type Verdict } from "./passing-row.ts"
import type { MadeRow, MediaSource, PassOutput } from "./unit.ts"

/** Keeps the rows that steps have changed or made, with any media that they have made, and every row's verdict. */
export class StepResults {
  private readonly keeper: RowKeeper
  private readonly verdicts = new Dictionary<Verdict>()
  private readonly verdictNumbers: number[] = []
  private readonly media: [number, MediaSource[]][] = []
  private readonly made: MadeRow[] = []

  constructor(
    private readonly sink: MeasuredSink,
    private readonly check: MediaCheck = "structure",
  ) {
    this.keeper = new RowKeeper(sink)
  }

  private async sourceOf({ kept, path, bytes }: DraftMedia, { owners }: PassingRow): Promise<MediaSource> {
    const owner = kept === undefined ? undefined : owners?.[kept]
    if (owner) return { of: (owner.row as IndexedRow).index, item: owner.item }
    if (kept !== undefined || !bytes) return kept ?? path ?? ""
    const offset = this.sink.bytes
    await this.sink.write(bytes)
    return { made: await inspect(() => asBuffer(bytes), this.check), offset }
  }

  private async sourcesOf(row: PassingRow): Promise<MediaSource[]> {
    const sources: MediaSource[] = []
    for (const item of row.draft.media) sources.push(await this.sourceOf(item, row))
    return sources
  }

  private numberOf(verdict: Verdict): number {
    const isPlain = verdict.problems.length + verdict.notes.length === 0 && !verdict.stop
    return this.verdicts.numberOf(verdict, isPlain ? verdict.changedBy.join() : undefined)
  }

  async add(rows: ReadonlyArray<IndexedRow>): Promise<void> {
    const drafts: NamedDraft[] = []
    for (const row of rows) {
      const { verdict, draft, index, itemCount, owners } = row
      this.verdictNumbers.push(this.numberOf(verdict))
      if (isKept(verdict)) {
        drafts.push(draft)
        const hasOwnMedia =
          !owners && draft.media.length === itemCount && draft.media.every(({ kept }, at) => kept === at)
        if (!hasOwnMedia) this.media.push([index, await this.sourcesOf(row)])
      }
      for (const { place, row: made } of row.made ?? []) {
        if (isKept(made.verdict)) drafts.push(made.draft)
        const media = isKept(made.verdict) ? await this.sourcesOf(made) : []
        this.made.push({ parent: index, place, verdict: this.numberOf(made.verdict), media })
      }
    }
    await this.keeper.keep(drafts)
  }

  async finish(): Promise<Omit<PassOutput, "values">> {
    return {
      verdicts: this.verdicts.values,
      verdictNumbers: new Uint8Array(Uint32Array.from(this.verdictNumbers).buffer),
      kept: await this.keeper.finish(),
      media: this.media,
      made: this.made,
    }
  }
}
