import type { IndexedRow } from "@trajmill/store/indexes"
import { DIGEST_FIELDS, DIGEST_LENGTH } from "./digests.ts"

// A source digest stands for a row as it was read from its raw source, whatever steps and exports have made of it
// since. It is written TEXT+MEDIA@READING. Marks and row indexes store it, so what each part hashes is frozen.

export interface SourceDigest {
  /** Of the messages, the tools, the targets, the media's paths and the unknown keys. */
  readonly text: string
  /** Of the bytes that the row embeds, if it does. */
  readonly media?: string
  /** Of the dialect and mapping. Absent if the same source row may give another text next time. */
  readonly reading?: string
}

export const printDigest = ({ text, media, reading }: SourceDigest): string =>
  text + (media ? `+${media}` : "") + (reading ? `@${reading}` : "")

export function parseDigest(printed: string): SourceDigest {
  const [content = "", reading] = printed.split("@")
  const [text = "", media] = content.split("+")
  return { text, media, reading }
}

export const haveSameContent = (a: SourceDigest, b: SourceDigest): boolean =>
  a.text === b.text && (!a.media || !b.media || a.media === b.media)

/** Whether other content means another source row. */
export const wereReadAlike = (a: SourceDigest, b: SourceDigest): boolean => !!a.reading && a.reading === b.reading

const FIELD_BYTES = DIGEST_LENGTH / 2
const scratch = Buffer.alloc(DIGEST_FIELDS.length * FIELD_BYTES)

/** One digest from a row's joined ones. They are hashes already, and hashing again would slow every export. */
export function textDigestOf(fieldDigests: string): string {
  scratch.write(fieldDigests, "hex")
  for (let at = FIELD_BYTES; at < scratch.length; at++)
    scratch[at % FIELD_BYTES] = (scratch[at % FIELD_BYTES] as number) ^ (scratch[at] as number)
  return scratch.toString("hex", 0, FIELD_BYTES)
}

/** An index without source digests tells only of the row as it was written, which a step may have changed. */
export const recordedDigestOf = ({ digest, fields }: IndexedRow): string =>
  digest ??
  printDigest({
    text: textDigestOf(DIGEST_FIELDS.map((field) => fields[field]).join("")),
    media: fields.media ?? undefined,
  })
