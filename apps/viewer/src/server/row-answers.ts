import { EXPORTERS } from "@trajmill/dialects/registry/exporters"
import { sha256 } from "@trajmill/engine/digest"
import { probeMedia } from "@trajmill/io/media/probe"
import { quote } from "@trajmill/model/finding"
import { sideStartsOf } from "@trajmill/model/pairs"
import { DEFAULT_VISION } from "@trajmill/model/vision"
import { LRUCache } from "lru-cache"
import type { History } from "../data/dataset.ts"
import { Refusal } from "../refusal.ts"
import { CropChecker } from "../rows/crops.ts"
import { asLeftOut, asWritten, exported } from "../rows/exported.ts"
import { splitExtra } from "../rows/found.ts"
import { weightsOf } from "../rows/losses.ts"
import { markingsOf } from "../rows/markings.ts"
import { changesIn, stateAfter } from "../rows/steps.ts"
import type { Lister } from "./lister.ts"
import type { Routes } from "./routes.ts"

const HELD_MEDIA_BYTES = 128 << 20

/** Answers the questions about one row. */
export function rowAnswers(lister: Lister) {
  const { dataset } = lister
  const { copy } = lister.search
  // The data was made for a model, and not for an export's trainer.
  const { model, maxPixels } = dataset.parts[0]?.plan?.profile.vision ?? DEFAULT_VISION
  const crops = new CropChecker(dataset, { model, maxPixels })
  // A player asks for one video in many ranges.
  const held = new LRUCache<number, Buffer>({ maxSize: HELD_MEDIA_BYTES, sizeCalculation: (bytes) => bytes.length + 1 })

  function rowNamed(query: URLSearchParams) {
    const id = query.get("id") ?? ""
    const found = dataset.find(id)
    if (found) return found
    const error = dataset.findings.find((finding) => finding.id === id && finding.severity === "error")
    throw new Refusal(404, error ? `The row was rejected: ${error.message}` : `No row has the id ${quote(id)}.`)
  }

  async function historyNamed(query: URLSearchParams): Promise<History> {
    const { part, place } = rowNamed(query)
    const history = await part.historyAt?.(place)
    if (history) return history
    throw new Refusal(404, "No step has seen the row.")
  }

  /** Media is named by a row and a place in it, never by a path, so only what the dataset names can be had. */
  async function media(query: URLSearchParams): Promise<Buffer> {
    const state = query.get("after-steps")
    const { row, part, place } = state ? stateAfter(await historyNamed(query), Number(state)) : rowNamed(query)
    const slot = Number(query.get("slot") || Number.NaN)
    const item = row.items[slot]
    if (item === undefined) throw new Refusal(404, "The row has no such media item.")
    // A state between two steps numbers its items on its own.
    if (state) return part.reader.bytes(place, slot)
    const bytes = held.get(item) ?? (await copy.giveWayTo(part.reader.bytes(place, slot)))
    held.set(item, bytes)
    return bytes
  }

  const routes = {
    async row(query) {
      const { row, part, place } = rowNamed(query)
      const problems = dataset.warningsOf(row).map(({ code, message }) => ({ code, message }))
      const content = await copy.giveWayTo(part.reader.content(place))
      const uses = row.items.map((item) => dataset.sharing.rowsUsing(item))
      return {
        ...content,
        ...splitExtra(content),
        summary: { ...lister.listed(row), isBefore: query.has("before") },
        writtenFor: "target" in part.reader ? part.reader.target : null,
        problems,
        uses,
        weights: weightsOf(content),
        sideStarts: sideStartsOf(content) ?? null,
        markings: markingsOf(content),
      }
    },
    crops: async (query) => ({ calls: await crops.check(rowNamed(query)) }),
    async changes(query) {
      const step = Number(query.get("step"))
      return copy.giveWayTo(historyNamed(query).then((history) => changesIn(history, step)))
    },
    async facts(query) {
      const bytes = await media(query)
      const { mime, width = null, height = null } = await probeMedia(bytes, "structure")
      return { sha256: sha256(bytes), mime, bytes: bytes.length, width, height }
    },
    async export(query) {
      const { row, part, place } = rowNamed(query)
      const { reader } = part
      const reason = dataset.reasonOf(row)
      if (reason) return asLeftOut(reason)
      if ("target" in reader) return asWritten(reader, place)
      const target = EXPORTERS.find(({ name }) => name === query.get("to"))
      if (!target) throw new Refusal(400, `There is no target named ${quote(query.get("to") ?? "")}.`)
      return copy.giveWayTo(exported({ ...part, reader }, place, row.split, target, query.has("per-step")))
    },
  } satisfies Partial<Routes>
  return { media, routes }
}
