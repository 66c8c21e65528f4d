import { memberTexts, objectText } from "@trajmill/io/json/text"
import { isFoundEntry, wasFound } from "@trajmill/model/found-keys"
import type { ShownRow } from "../api.ts"
import type { RowContent } from "../data/dataset.ts"

/** Parts a row's `extra` into what steps have found out, and the source's own keys. */
export function splitExtra(row: Pick<RowContent, "extra" | "spelling">): Pick<ShownRow, "found" | "extra"> {
  if (row.extra === null || !row.spelling?.some(isFoundEntry)) return { found: [], extra: row.extra }
  const members = [...memberTexts(row.extra)]
  const own = members.filter(([key]) => !wasFound(row, key))
  return {
    found: members.filter(([key]) => wasFound(row, key)).map(([key, json]) => ({ key, json })),
    extra: own.length > 0 ? objectText(own) : null,
  }
}
