import { join } from "node:path"
import { recordsOf } from "@trajmill/io/open/containers"
import { Storages } from "@trajmill/io/open/storages"
import { withSource } from "@trajmill/io/storage/storage"
import * as Effect from "effect/Effect"
import { ExportOptions } from "../src/options/options.ts"
import { decodeOptions } from "../src/values/decode.ts"
import { asLines, chat, fresh, linesOf, put, run } from "./inputs-support.ts"

export const file = (name, content) => put(join(fresh(), name), content)

export const chats = (ids, more = () => ({})) => ids.map((id, at) => chat({ id, ...more(id, at) }))

async function recordsIn(out, shards) {
  const storages = new Storages()
  const storage = await storages.open(await storages.resolve(out))
  const records = []
  for (const { path } of shards)
    await withSource(storage, path, async (source) => {
      for await (const { value } of recordsOf(source)) records.push(value)
    })
  return records
}

/** Converts rows, or sources, with options as a user writes them. `ids` are those of the source "set", without its name. */
export async function chosen(rows, options, reading = {}) {
  const sources = typeof rows[0] === "string" ? rows : file("set.jsonl", asLines(rows))
  const decoded = Effect.runSync(Effect.either(decodeOptions(ExportOptions, options)))
  const done = decoded.left ? { error: decoded.left } : await run(sources, { ...decoded.right, ...reading })
  if (done.error) return { ...done, refusal: done.error._tag === "UsageError" ? done.error.message : undefined }
  const { out, manifest } = done
  const records = await recordsIn(out, manifest.shards)
  const short = (id) => id.replace(/^set\//, "")
  const filtered = linesOf(join(out, "filtered.jsonl"))
  return {
    ...done,
    records,
    filtered,
    ids: records.map(({ id }) => short(id ?? "")),
    reasons: Object.fromEntries(filtered.map(({ id, reason }) => [short(id), reason])),
    told: (manifest.selection?.warnings ?? []).join("\n"),
  }
}
