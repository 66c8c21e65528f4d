import { getOrAdd } from "@trajmill/engine/collections"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { Damage } from "@trajmill/io/errors"
import { uprightSize } from "@trajmill/io/media/pixels"
import { BadRow } from "@trajmill/model/finding"
import { flawOf, spellConvention } from "@trajmill/model/geometry/convention"
import { cropBoxOf, type Mark, type Scene } from "@trajmill/model/geometry/marks"
import { CROPPING_TOOL, conventionsFor, type Proof, proofOf, type Replay } from "@trajmill/model/geometry/proof"
import type { VisionRules } from "@trajmill/model/vision"
import { interfaceOf, OriginalRow } from "@trajmill/pipeline/geometry/original"
import { Replayer } from "@trajmill/pipeline/geometry/replayer"
import type { CheckedCall, Marking } from "../api.ts"
import type { Dataset, Found, ReadablePart } from "../data/dataset.ts"
import { markingOf, readingOf, scenesIn } from "./markings.ts"

// An export's proof samples its whole source. Here the source's first rows stand in, since they are quick to read.
const SAMPLE_ROWS = 12
const MOST_ROWS_READ = 120

type Row = Found<ReadablePart>

/** Damage shows where the picture would be. */
function unlessDamaged(cause: unknown): undefined {
  if (!(cause instanceof Damage || cause instanceof BadRow)) throw cause
}

/** Replays a row's crops when it is looked at, and proves its tools' conventions when they are first needed. */
export class CropChecker {
  private readonly samples = new Map<string, Promise<Map<string, Replay[]>>>()
  // Decoded images are large.
  private readonly inTurn = oneAtATime()

  constructor(
    private readonly dataset: Dataset<ReadablePart>,
    private readonly vision: VisionRules,
  ) {}

  private async open({ part: { reader }, place }: Row) {
    const content = await reader.content(place)
    const original = new OriginalRow(content)
    const replayer = new Replayer(({ ref = -1 }) => reader.bytes(place, ref))
    const replays = new Map<Mark, Promise<Replay | undefined>>()
    const replayOf = (scene: Scene, mark: Mark) =>
      getOrAdd(replays, mark, async () => {
        const box = cropBoxOf(scene, mark)
        if (!box) return undefined
        const known = original.knownOf(scene, mark)?.convention
        const conventions = [...(known ? [known] : []), ...conventionsFor(box, this.vision)]
        const subject = original.subjectOf(scene, original.scenes.length)
        return replayer.replay({ ...scene, subject }, mark, conventions).catch(unlessDamaged)
      })
    const crops = scenesIn(original).flatMap((scene) =>
      scene.marks.filter((mark) => cropBoxOf(scene, mark)).map((mark) => ({ scene, mark })),
    )
    const unknown = crops.filter(({ scene, mark }) => !original.knownOf(scene, mark))
    /** Undefined if the row has no such crop. */
    async function replaysFor(name: string) {
      const own = unknown.filter(({ scene, mark }) => interfaceOf(scene, mark) === name)
      const found: Replay[] = []
      for (const { scene, mark } of own) found.push(...[await replayOf(scene, mark)].filter((one) => one !== undefined))
      return own.length > 0 ? found : undefined
    }
    return { content, original, unknown, replayOf, replaysFor }
  }

  /** By the ids of its rows. */
  private async sample(source: string, tool: string, name: string) {
    const sample = new Map<string, Replay[]>()
    const calling = this.dataset.rows.filter((row) => row.source === source && row.calls.includes(tool))
    for (const { id } of calling.slice(0, MOST_ROWS_READ)) {
      // A row that cannot be read says so on its own page.
      const replays = await this.open(this.dataset.find(id) as Row).then(
        (row) => row.replaysFor(name),
        () => undefined,
      )
      if (replays && sample.set(id, replays).size === SAMPLE_ROWS) break
    }
    return sample
  }

  private async flawIn({ part, place }: Row, marking: Marking | null) {
    if (!marking || "unknown" in marking || !marking.shapes.some(({ type }) => type === "box")) return null
    const size = await part.reader
      .bytes(place, marking.media)
      .then(uprightSize)
      .catch(() => undefined)
    const frame = size && { size, convention: { ...marking.scale, order: "xyxy" as const } }
    return (frame && marking.shapes.map((shape) => shape.type === "box" && flawOf(shape, frame)).find(Boolean)) || null
  }

  /** For each call of the row. */
  check(found: Row): Promise<CheckedCall[]> {
    return this.inTurn(async () => {
      const { id, source } = found.row
      const { content, original, unknown, replayOf, replaysFor } = await this.open(found)
      const proofs: Record<string, Proof> = {}
      for (const { scene, mark } of unknown) {
        const name = interfaceOf(scene, mark)
        const sample = await getOrAdd(this.samples, `${source}/${name}`, () =>
          this.sample(source, scene.call.name, name),
        )
        const own = sample.has(id) || sample.size === SAMPLE_ROWS ? [] : await replaysFor(name)
        const proof = proofOf([...sample.values(), own ?? []].flat())
        if (proof) proofs[name] = proof
      }

      const proved = new OriginalRow(content, proofs)
      const calls: CheckedCall[] = []
      for (const scene of scenesIn(original)) {
        const mark = scene.marks.find((one) => cropBoxOf(scene, one))
        const replay = mark && (await replayOf(scene, mark))
        const marking = markingOf(proved, scene, replay)
        const reading = mark && readingOf(proved, scene, mark)
        const convention = typeof reading === "object" ? spellConvention(reading.convention) : ""
        const isCrop = mark && (CROPPING_TOOL.test(scene.call.name) || !!replay?.fits.length)
        const crop = isCrop ? { matches: replay?.fits.includes(convention) ?? null, fits: replay?.fits ?? [] } : null
        calls.push({ marking, crop, flaw: await this.flawIn(found, marking) })
      }
      return calls
    })
  }
}
