// A filter is a URL's query, so that each one has an address. The app and the server share these names.

/** A row has some of a label's values. Several values of one label mean any of them. */
export const LABELS = ["mark", "source", "domain", "modality", "kind", "split", "tool", "finding"] as const
export type Label = (typeof LABELS)[number]

/** Written as `3`, `3-8` or `3-`, with both ends included. */
export const RANGES = ["turns", "calls", "images", "tokens", "size"] as const
export type RangeKey = (typeof RANGES)[number]

export const FILTER_KEYS = [...LABELS, ...RANGES, "sequence", "shared", "image", "q"] as const
export type FilterKey = (typeof FILTER_KEYS)[number]
export type Condition = readonly [key: FilterKey, value: string]

export const conditionsOf = (query: URLSearchParams): Condition[] =>
  FILTER_KEYS.flatMap((key) => query.getAll(key).map((value) => [key, value] as const))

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

export const printSequence = (calls: ReadonlyArray<string>): string => calls.join(" → ")

/** A row's media item, as the `image` filter names it. */
export const printSlot = (id: string, slot: number): string => `${slot}:${id}`

export function parseSlot(text: string) {
  const [, slot, id] = /^(\d{1,6}):(.+)$/s.exec(text) ?? []
  return id === undefined ? undefined : { id, slot: Number(slot) }
}
