import { MAPPED_FIELDS } from "@trajmill/dialects/mapping"
import { asOne } from "@trajmill/io/open/containers"
import type { Recognised } from "@trajmill/media/recognise"
import type { Reader } from "./readers.ts"

/** A file whose rows lie under a key, as the one record that it also is. */
export const asWhole = (file: Recognised): Recognised =>
  file.wrapper ? { ...file, container: file.wrapper.container, dialect: undefined, wrapper: undefined } : file

/** A file as its reader wants it. A script gets the file's own records, and a mapping those that it names keys of. */
export function asReadBy(file: Recognised, { script, mapping }: Reader = {}): Recognised {
  const keys = MAPPED_FIELDS.map((field) => mapping?.[field]?.split(".")[0])
  const namesWrapper = file.wrapper?.keys.some((key) => keys.includes(key))
  const own = script || namesWrapper ? asWhole(file) : file
  return mapping?.["per-file"] ? { ...own, container: asOne(own.container) } : own
}
