import { plainExchanges } from "@trajmill/dialects/plain/exchanges"
import { sumOf } from "@trajmill/engine/collections"
import { cutByContent, rankOfText } from "@trajmill/engine/cut"
import { attempt } from "@trajmill/engine/errors"
import { runUnits, type Work } from "@trajmill/engine/runner"
import { defineTask } from "@trajmill/engine/task"
import { ITEM_BYTES } from "@trajmill/media/inspect"
import { type Convention, flawOf, isInPixels, spellConvention } from "@trajmill/model/geometry/convention"
import { type Mark, type Scene, scenesOf } from "@trajmill/model/geometry/marks"
import { conventionsFor, type Replay } from "@trajmill/model/geometry/proof"
import type { VisionRules } from "@trajmill/model/vision"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { interfaceOf, type KnownBy } from "../geometry/original.ts"
import { Replayer } from "../geometry/replayer.ts"
import { ExistingCopies } from "../media/existing-copies.ts"
import type { CatalogEntry, Entries } from "../rows/entry.ts"
import type { ExportRun } from "../rows/export-run.ts"
import { mediaBytesOf } from "../rows/media-roles.ts"
import { fingerprintRows, specify } from "../rows/spec.ts"
import { ORIGINALS_INPUT, ORIGINALS_PLACES, openRows, originalsOf, type ProofsOf } from "./originals.ts"

const UNIT_BYTES = 4 << 20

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

type Opened = Effect.Effect.Success<ReturnType<typeof openRows>>[number]

/** A box is flawed only if it is so on every image that it may be on. */
function flawIn({ factsOf }: Opened, { subject }: Scene, { shapes }: Mark, convention: Convention) {
  const sizes = subject.candidates.flatMap(({ image: { width = 1, height = 1, ref = -1 } }) => [
    { width, height },
    ...(factsOf(ref)?.isRotated ? [{ width: height, height: width }] : []),
  ])
  const vast = { width: Number.MAX_SAFE_INTEGER, height: Number.MAX_SAFE_INTEGER }
  const frames = subject.isAmongThem
    ? sizes.map((size) => ({ convention, size }))
    : [{ convention: isInPixels(convention) ? { ...convention, scale: "pixels" as const } : convention, size: vast }]
  const flaws = shapes.filter(({ type }) => type === "box").map((box) => frames.map((frame) => flawOf(box, frame)))
  return flaws.find((onEach) => onEach.every(Boolean))?.[0]
}

async function replayRow(row: Opened, vision: VisionRules, only?: ReadonlyArray<string>): Promise<Replayed[]> {
  const [scenes, replayer] = [scenesOf(plainExchanges(row.draft)), new Replayer(({ ref = -1 }) => row.readMedia(ref))]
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
        ...{
          interface: interfaceOf(scene, mark),
          tool: scene.call.name,
          argument: mark.names[0] as string,
          call: scene.number,
        },
        known: known && { convention: spellConvention(known.convention), by: known.by },
        replay: await replayer.replay(scene, mark, conventions),
        flaws: Object.fromEntries(flaws.filter(([, flaw]) => flaw)),
      })
    }
  }
  return replayed
}

export const cropsTask = defineTask({
  name: "crops",
  version: 3,
  input: Schema.Struct({
    rows: Schema.String,
    vision: Schema.Any as Schema.Schema<VisionRules>,
    /** For each row, the interfaces whose crops are wanted. Without it, all are. */
    only: Schema.optional(Schema.Array(Schema.Array(Schema.String))),
    ...ORIGINALS_INPUT,
  }),
  places: Schema.Struct(ORIGINALS_PLACES),
  output: Schema.Array(Schema.Array(Schema.Any as Schema.Schema<Replayed>)),
  run: (given, storages) =>
    Effect.flatMap(openRows(given, storages), (rows) =>
      attempt(async () => {
        const replayed: Replayed[][] = []
        // Each row is let go in its turn, and with it the images that were read for it.
        for (let row = rows.shift(); row; row = rows.shift())
          replayed.push(await replayRow(row, given.vision, given.only?.[replayed.length]))
        return replayed
      }),
    ),
})

/** Replays the crops of rows whose media is sound: all of them, or only those of some interfaces. */
export function replayCrops(
  { catalog: { media }, reading, plan }: ExportRun,
  rows: Entries,
  { proofsOf, only }: { readonly proofsOf?: ProofsOf; only?(row: CatalogEntry): ReadonlyArray<string> },
) {
  const copies = ExistingCopies.lazily(media, reading)
  // The data was made for a model, and not for this export's trainer.
  const vision = { model: plan.profile.vision.model, maxPixels: plan.profile.vision.maxPixels }
  const weightOf = (row: CatalogEntry) => row.length + mediaBytesOf(media, row) + ITEM_BYTES
  const works = cutByContent(rows, weightOf, (row) => rankOfText(row.id), UNIT_BYTES).map(
    ({ items }): Work<typeof cropsTask, undefined> => {
      const earlier = proofsOf && originalsOf(items, media, proofsOf)
      return {
        task: cropsTask,
        input: {
          rows: fingerprintRows(items, media, {}),
          vision,
          only: only && items.map(only),
          originals: earlier?.originals,
        },
        about: undefined,
        async places() {
          const { originsOf } = await copies()
          return { specs: items.map((row) => specify(row, media, { originsOf })), befores: earlier?.befores() }
        },
        bytes: sumOf(items, weightOf),
      }
    },
  )
  return Effect.map(Stream.runCollect(runUnits("crops", works)), (done) => [...done].flatMap(({ output }) => output))
}
