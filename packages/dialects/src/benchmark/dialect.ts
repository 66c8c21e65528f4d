import { isObject } from "@trajmill/io/json/values"
import { IMAGE_FILE, VIDEO_FILE } from "@trajmill/io/media/file-names"
import { BadRow } from "@trajmill/model/finding"
import type { Part } from "@trajmill/model/trajectory"
import { UNSPECIFIED_DOMAIN } from "@trajmill/model/trajectory"
import { QUESTION_KEYS } from "../chat/flat.ts"
import { embeddedIn } from "../chat/media.ts"
import { hasText } from "../chat/turns.ts"
import { mediaOf } from "../conversation/unify.ts"
import type { Dialect, DraftMedia } from "../dialect.ts"

// A benchmark's rows, as lmms-eval and VLMEvalKit keep them. Only their questions and their media are ever compared.

const ASKING_KEYS = [...QUESTION_KEYS, "text"]

/** All the media in a value, under whatever keys. */
function mediaIn(value: unknown): DraftMedia[] {
  if (value instanceof Uint8Array) return [mediaOf("image", null, value)]
  if (Array.isArray(value)) return value.flatMap(mediaIn)
  if (isObject(value)) return Object.values(value).flatMap(mediaIn)
  if (typeof value !== "string") return []
  // VLMEvalKit writes several images as Python prints a list.
  if (/^\[['"]/.test(value))
    return value
      .split(/['"]/)
      .filter((_, at) => at % 2 === 1)
      .flatMap(mediaIn)
  const bytes = embeddedIn(value)
  if (bytes) return [mediaOf("image", null, bytes)]
  const kind = IMAGE_FILE.test(value) ? "image" : VIDEO_FILE.test(value) ? "video" : undefined
  return kind && !value.includes("\n") ? [mediaOf(kind, value)] : []
}

export const benchmark: Dialect = {
  name: "benchmark",
  version: 1,
  recognises: (record) => ASKING_KEYS.some((key) => key in record) || mediaIn(record).length > 0,
  decode({ value }) {
    if (!isObject(value)) throw new BadRow("row-shape", "The row is not a JSON object.")
    const all = mediaIn(value)
    // Beside embedded images, a path is only their name.
    const media = all.some(({ bytes }) => bytes) ? all.filter(({ bytes }) => bytes) : all
    const question = ASKING_KEYS.map((key) => value[key]).find(hasText) ?? ""
    const parts: Part[] = media.map(({ kind }, index) => ({ type: kind === "video" ? kind : "image", media: index }))
    parts.push({ type: "text", text: question.replace(/<image[ _]?\d*>/g, "") })
    return {
      // Benchmarks repeat their ids, as for each question on one image, so rows go by their number.
      id: null,
      kind: "task",
      domain: UNSPECIFIED_DOMAIN,
      licence: null,
      tools: null,
      messages: [{ role: "user", parts, calls: null, loss: null, spelling: null }],
      media,
      targets: null,
      dialect: "benchmark",
      spelling: null,
      extra: null,
    }
  },
}
