// A filter is a URL's query, so that each one has an address. The app and the server share these names.

/** A row has some of a label's values. Several values of one label mean any of them. */
export const LABELS = [
  "mark",
  "reason",
  "change",
  "source",
  "domain",
  "modality",
  "kind",
  "split",
  "tool",
  "finding",
  "sharing",
] as const
export type Label = (typeof LABELS)[number]

/** Written as `3`, `3-8` or `3-`, with both ends included. */
export const RANGES = ["turns", "calls", "images", "tokens", "size"] as const
export type RangeKey = (typeof RANGES)[number]

const FILTER_KEYS = [
  "filtered",
  ...LABELS,
  ...RANGES,
  "with-tool",
  "sequence",
  "shared",
  "image",
  "q",
  "schemas",
] as const
export type FilterKey = (typeof FILTER_KEYS)[number]
export type Condition = readonly [key: FilterKey, value: string]

export const conditionsOf = (query: URLSearchParams): Condition[] =>
  FILTER_KEYS.filter((key) => key !== "schemas" || query.has("q")).flatMap((key) =>
    query.getAll(key).map((value) => [key, value] as const),
  )

/** Whether the filter can tell which rejected rows it means. */
export const isBySourceAlone = (filter: ReadonlyArray<Condition>): boolean => filter.every(([key]) => key === "source")

/** The two sources of each `shared` condition. */
export const pairsOf = (sources: ReadonlyArray<string>): string[][] =>
  sources.flatMap((_, at) => (at % 2 === 0 ? [sources.slice(at, at + 2)] : []))

const isLabel = (key: FilterKey) => LABELS.some((label) => label === key)

/** The filter for the rows that pass `filter`, and also `more`, which some of them do. */
export function narrowed(filter: ReadonlyArray<Condition>, more: ReadonlyArray<Condition>): Condition[] {
  const [[key, value] = []] = more
  if (key === undefined) return [...filter]
  const values = (of: FilterKey) => filter.filter(([own]) => own === of).map(([, own]) => own)
  const has = (of: FilterKey) => values(of).includes(value as string)
  if (key === "shared") {
    const isKnown = pairsOf(values(key)).some((pair) => more.every(([, source]) => pair.includes(source)))
    return isKnown ? [...filter] : [...more, ...filter]
  }
  // A row can call several tools, so the one that was chosen must hold as well.
  if (key === "tool" && values(key).some((other) => other !== value))
    return has("with-tool") ? [...filter] : [...filter, ["with-tool", value as string]]
  return [...filter.filter(([own, other]) => own !== key || (!isLabel(key) && other !== value)), ...more]
}

/** Whether it is about the rows that an export leaves out. */
export const isOfFiltered = (query: URLSearchParams): boolean => query.has("filtered") || query.has("reason")

export interface Range {
  readonly from: number
  /** Null for no upper end. */
  readonly to: number | null
}

export const printRange = ({ from, to }: Range): string => (from === to ? `${from}` : `${from}-${to ?? ""}`)

export function parseRange(text: string): Range | undefined {
  const [, from, dash, to] = /^(\d{1,15})(?:(-)(\d{0,15}))?$/.exec(text) ?? []
  return from === undefined ? undefined : { from: Number(from), to: dash && !to ? null : Number(to ?? from) }
}

/** A pair's summary joins the calls of two sides, which no model made in that order. */
export const hasSequence = ({ kind, calls }: { kind: string; calls: ReadonlyArray<string> }): boolean =>
  kind !== "pair" && calls.length > 0

export const printSequence = (calls: ReadonlyArray<string>): string => calls.join(" → ")

/** A row's media item, as the `image` filter names it. */
export const printSlot = (id: string, slot: number): string => `${slot}:${id}`

export function parseSlot(text: string) {
  const [, slot, id] = /^(\d{1,6}):(.+)$/s.exec(text) ?? []
  return id === undefined ? undefined : { id, slot: Number(slot) }
}
