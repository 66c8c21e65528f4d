import type { SourceRecord } from "@trajmill/io/records/container"
import type { Draft, DraftMedia } from "./dialect.ts"

/** Gives a row the bytes of the files that its archive holds for it. It may name `a/000.png` as `000.png` or `png`. */
export function withHeldMedia(draft: Draft, { held }: SourceRecord): Draft {
  if (!held) return draft
  const names = [...held.keys()]
  // Packing gives a sample's only image a new name, and leaves the old one in its JSON.
  const only = names.length === 1 && draft.media.length === 1 ? names[0] : undefined
  const withBytes = (item: DraftMedia): DraftMedia => {
    const path = item.bytes ? undefined : item.path?.replace(/^\.\//, "")
    if (path === undefined) return item
    const name = held.has(path) ? path : names.find((one) => one.endsWith(`/${path}`) || one.endsWith(`.${path}`))
    const found = name ?? only
    return found === undefined ? item : { ...item, path: found, bytes: held.get(found), mayBeFolder: undefined }
  }
  return { ...draft, media: draft.media.map(withBytes) }
}
