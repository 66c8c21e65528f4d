import { type Convention, flawOf, isInPixels, spellConvention } from "@trajmill/model/geometry/convention"
import type { Mark, Scene } from "@trajmill/model/geometry/marks"
import { conventionsFor, type Replay } from "@trajmill/model/geometry/proof"
import type { VisionRules } from "@trajmill/model/vision"
import { interfaceOf, type KnownBy, scenesOfRow } from "../geometry/original.ts"
import { Replayer } from "../geometry/replayer.ts"
import { jsonColumn, labelColumn } from "../table/columns.ts"
import { PROOFS } from "./marks.ts"
import { type Measure, type MeasuredRow, type Measuring, measuring } from "./measure.ts"

/** A mark, with what its crop says. */
export interface Replayed {
  readonly interface: string
  readonly tool: string
  readonly argument: string
  /** From 0. */
  readonly call: number
  readonly known?: { readonly convention: string; readonly by: KnownBy }
  readonly replay?: Replay
  /** What is wrong with one of its boxes, under each convention where something is. */
  readonly flaws: Readonly<Record<string, string>>
}

/** A box is flawed only if it is so on every image that it may be on. */
function flawIn({ media }: MeasuredRow, { subject }: Scene, { shapes }: Mark, convention: Convention) {
  const sizes = subject.candidates.flatMap(({ image: { width = 1, height = 1, ref = -1 } }) => [
    { width, height },
    ...(media.factsOf(ref)?.isRotated ? [{ width: height, height: width }] : []),
  ])
  const vast = { width: Number.MAX_SAFE_INTEGER, height: Number.MAX_SAFE_INTEGER }
  const frames = subject.isAmongThem
    ? sizes.map((size) => ({ convention, size }))
    : [{ convention: isInPixels(convention) ? { ...convention, scale: "pixels" as const } : convention, size: vast }]
  const flaws = shapes.filter(({ type }) => type === "box").map((box) => frames.map((frame) => flawOf(box, frame)))
  return flaws.find((onEach) => onEach.every(Boolean))?.[0]
}

async function replayRow(row: MeasuredRow, vision: VisionRules, only?: ReadonlyArray<string>): Promise<Replayed[]> {
  const scenes = scenesOfRow(row.draft)
  const replayer = new Replayer(({ ref = -1 }) => row.media.read(ref) as Promise<Uint8Array>)
  const replayed: Replayed[] = []
  for (const found of scenes) {
    const scene = { ...found, subject: row.original.subjectOf(found, scenes.length) }
    for (const mark of scene.marks.filter((one) => only?.includes(interfaceOf(scene, one)) ?? true)) {
      const known = mark.recorded
        ? { convention: mark.recorded, by: "record" as const }
        : row.original.inheritedBy(scene, mark)
      const [shape] = mark.shapes
      const conventions = [...(known ? [known.convention] : []), ...(shape ? conventionsFor(shape, vision) : [])]
      const flaws = (known ? [known.convention] : conventions).map((one) => [
        spellConvention(one),
        flawIn(row, scene, mark, one),
      ])
      replayed.push({
        interface: interfaceOf(scene, mark),
        tool: scene.call.name,
        argument: mark.names[0] as string,
        call: scene.number,
        known: known && { convention: spellConvention(known.convention), by: known.by },
        replay: await replayer.replay(scene, mark, conventions),
        flaws: Object.fromEntries(flaws.filter(([, flaw]) => flaw)),
      })
    }
  }
  return replayed
}

export const CROPS = jsonColumn<ReadonlyArray<Replayed>>("crops")

/** The interfaces whose crops are wanted of a row. Without a value, all are. */
export const WANTED_CROPS = labelColumn<ReadonlyArray<string>>("wanted crops")

export const crops: Measure<VisionRules, ReadonlyArray<Replayed>> = {
  name: "crops",
  version: 2,
  open: (vision) => (row) => replayRow(row, vision, row.get(WANTED_CROPS)),
}

/** The data was made for a model, and not for this export's trainer, so no loader has a say. */
export const replayCrops = ({ model, maxPixels }: VisionRules): Measuring =>
  measuring(crops, {
    settings: { model, maxPixels },
    column: CROPS,
    reads: "bytes",
    isDear: true,
    wants: { columns: [PROOFS, WANTED_CROPS], original: true },
    appliesTo: (row) => row.calls.length > 0,
  })
