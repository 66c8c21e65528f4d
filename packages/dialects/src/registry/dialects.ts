import { replaceStrings } from "@trajmill/io/json/text"
import { isObject } from "@trajmill/io/json/values"
import { atif } from "../atif/dialect.ts"
import { benchmark } from "../benchmark/dialect.ts"
import { canonical } from "../canonical/dialect.ts"
import { editedCanonical } from "../canonical/edited.ts"
import { completionTable, flat, msSwift, openAi, provider, shareGpt, verl } from "../chat/dialects.ts"
import type { Dialect, Draft } from "../dialect.ts"
import type { Mapping } from "../mapping.ts"
import { oneSearch } from "../onesearch/dialect.ts"
import { openVisTool } from "../openvistool/dialect.ts"
import { plain } from "../plain/dialect.ts"
import { vcTooler } from "../vc-tooler/dialect.ts"
import { webDataset } from "../webdataset/dialect.ts"
import { withGatheredLists } from "./wildcards.ts"

/** From the most particular to the most general: the first that recognises a file reads it. */
export const DIALECTS: ReadonlyArray<Dialect> = [
  plain,
  canonical,
  webDataset,
  oneSearch,
  vcTooler,
  openVisTool,
  atif,
  verl,
  openAi,
  shareGpt,
  msSwift,
  provider,
  completionTable,
  flat,
]

/** No file is recognised as the last two. `benchmark` keeps only what is compared. */
export const dialectNamed = (name: string): Dialect =>
  [...DIALECTS, editedCanonical, benchmark].find((dialect) => dialect.name === name) as Dialect

/** A line that is a bare list holds turns. */
export const dialectOfRecords = (values: ReadonlyArray<unknown>): Dialect | undefined => {
  const records = values.map((value) => (Array.isArray(value) ? { messages: value } : value)).filter(isObject)
  return DIALECTS.find((dialect) => records.some((record) => dialect.recognises(record)))
}

/** Whether a mapping can change how a dialect reads a row. */
export const takesMappings = (dialect: Dialect): boolean => dialect.isGeneral ?? dialect === atif

const KEYS_OF_ANY_DIALECT = ["path-prefix", "split", "accept"]

/** The dialect that reads a file under a mapping. Any but a general one has its own keys, unless the mapping names others. */
export function dialectUnder(mapping: Mapping, recognised: Dialect | undefined): Dialect | undefined {
  if (recognised?.isGeneral) return recognised
  const ownKeys = recognised === atif ? ["id", "domain", "roles", "placeholder"] : []
  const changesKeys = Object.keys(mapping).some((key) => !KEYS_OF_ANY_DIALECT.includes(key) && !ownKeys.includes(key))
  return changesKeys ? flat : recognised
}

/** A dialect's reading of a record, with the starts of its media paths replaced as a mapping says. */
export function decodeMapped(
  dialect: Dialect,
  record: Parameters<Dialect["decode"]>[0],
  mapping: Mapping | undefined,
): Draft {
  const draft = dialect.decode(mapping ? withGatheredLists(record, mapping) : record, mapping)
  if (!mapping?.["path-prefix"]) return draft
  const prefixes = Object.entries(mapping["path-prefix"]).sort(([a], [b]) => b.length - a.length)
  const moved = new Map<string, string>()
  const media = draft.media.map((item) => {
    const { path } = item
    const [from, to] = prefixes.find(([start]) => path?.startsWith(start)) ?? []
    if (path === null || from === undefined || to === undefined) return item
    const rest = path.slice(from.length)
    // Either side may lack its last slash.
    const isFolder = /[\\/]$/.test(from) || /^[\\/]/.test(rest)
    const joined =
      isFolder && to !== ""
        ? `${to.replace(/[\\/]$/, "")}/${rest.replace(/^[\\/]/, "")}`
        : to + (isFolder ? rest.replace(/^[\\/]/, "") : rest)
    moved.set(path, joined.replace(/^\.\//, ""))
    return { ...item, path: moved.get(path) as string }
  })
  // Other columns may name the same files, as verl's `tools_kwargs` does.
  const follow = (extra: string | null) => extra && replaceStrings(extra, (text) => moved.get(text))
  const { targets } = draft
  return {
    ...draft,
    media,
    extra: follow(draft.extra),
    targets: targets && { ...targets, extra: follow(targets.extra) },
  }
}
