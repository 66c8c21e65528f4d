import { memberTexts, objectText } from "@trajmill/io/json/text"
import { printJson, printTyped } from "@trajmill/io/json/values"
import { PAIR_SIDES } from "@trajmill/model/pairs"
import { isSplitName, Trajectory } from "@trajmill/model/trajectory"
import type { Dialect } from "../dialect.ts"
import { Fields } from "../fields.ts"
import { canonical } from "./dialect.ts"

/** pandas adds its index as a column. */
const OWN_COLUMNS = [...Object.keys(Trajectory.fields), ...PAIR_SIDES, "split", "images", "videos", "__index_level_0__"]

/** Canonical rows that no manifest lists, such as a shard that a notebook has filtered. New columns go to `extra`. */
export const editedCanonical: Dialect = {
  name: "canonical-edited",
  version: 1,
  namesSources: true,
  recognises: canonical.recognises,
  decode(record) {
    const draft = canonical.decode(record)
    const values = record.value as Record<string, unknown>
    const added = new Fields(values, () => record.text, record.isTyped ? printTyped : printJson).others(OWN_COLUMNS)
    return {
      ...draft,
      split: typeof values.split === "string" && isSplitName(values.split) ? values.split : undefined,
      extra: added ? objectText(new Map([...memberTexts(draft.extra ?? "{}"), ...memberTexts(added)])) : draft.extra,
    }
  },
}
