import { type FindingCode, isError, quote, SEVERITIES } from "@trajmill/model/finding"
import { Trajectory } from "@trajmill/model/trajectory"
import { groupBy } from "../collections.ts"
import { usageError } from "../errors.ts"
import { TRAIN } from "../export/partitions.ts"
import type { Catalog, Row } from "../ingest/catalog.ts"
import { mediaProblems } from "../ingest/read-media.ts"
import type { SelectionOptions } from "../options/selection.ts"
import { didYouMean, kebab } from "../options/values.ts"
import { labelsLike, matchesNothing, unknownLabel } from "./names.ts"
import type { Selection } from "./plan.ts"
import { imageCountOf } from "./tokens.ts"

/** The option that keeps rows by each kind of label. `--exclude` takes the kinds themselves. */
const FACETS = {
  source: "source",
  domain: "domain",
  modality: "modality",
  kind: "kind",
  tool: "tool",
  finding: "finding",
  licence: "onlyLicence",
  split: "onlySplit",
} as const
type Facet = keyof typeof FACETS

export interface Filter {
  readonly facet: Facet
  readonly keeps: boolean
  readonly typed: ReadonlyArray<string>
}

/** `reason` is what the rows that fail are counted under. */
export interface Test {
  readonly reason: string
  readonly needsMedia: boolean
  passes(row: Row): boolean
}

export const UNKNOWN_LICENCE = "unknown"
const MEDIA_WARNING: FindingCode = "image-rotated"

export function filtersOf(options: SelectionOptions): Filter[] {
  const facets = Object.keys(FACETS) as Facet[]
  const stray = Object.keys(options.exclude ?? {}).find((key) => !Object.hasOwn(FACETS, key))
  if (stray !== undefined)
    throw usageError(`--exclude: ${quote(stray)} is not one of ${facets.join(", ")}.${didYouMean(stray, facets)}`)
  return facets.flatMap((facet) => {
    const [kept, excluded] = [options[FACETS[facet]], options.exclude?.[facet]]
    return [
      ...(kept ? [{ facet, keeps: true, typed: kept }] : []),
      ...(excluded ? [{ facet, keeps: false, typed: excluded }] : []),
    ]
  })
}

interface Labelling {
  labelsOf(row: Row): ReadonlyArray<string>
  /** Labels that are no slip of the pen, even if no row has them. */
  readonly known?: ReadonlyArray<string>
  /** Labels that rows get only once their media is read. */
  readonly late?: ReadonlyArray<string>
}

const LABELLINGS: Readonly<Record<Facet, (catalog: Catalog, selection: Selection) => Labelling>> = {
  source: ({ sources }) => ({ labelsOf: (row) => [row.source.name], known: sources.map(({ name }) => name) }),
  domain: () => ({ labelsOf: (row) => [row.domain] }),
  modality: () => ({ labelsOf: (row) => [row.modality], known: Trajectory.fields.modality.literals }),
  kind: () => ({ labelsOf: (row) => [row.kind], known: Trajectory.fields.kind.literals }),
  tool: () => ({ labelsOf: (row) => row.calls }),
  finding({ findings }) {
    const byRow = groupBy(findings, ({ ordinal }) => ordinal)
    return {
      labelsOf: (row) => byRow.get(row.ordinal)?.map(({ finding }) => finding.code) ?? [],
      known: (Object.keys(SEVERITIES) as FindingCode[]).filter((code) => !isError({ code })),
      late: [MEDIA_WARNING],
    }
  },
  licence: () => ({ labelsOf: (row) => [row.licence ?? UNKNOWN_LICENCE], known: [UNKNOWN_LICENCE] }),
  split: (_, { sides }) => ({
    labelsOf: (row) => [row.split ?? TRAIN],
    late: sides.length > 0 ? [TRAIN, ...sides.map(({ name }) => name)] : [],
  }),
}

function testOf({ facet, keeps, typed }: Filter, catalog: Catalog, selection: Selection, warn: Warn): Test {
  const { labelsOf, known = [], late = [] } = LABELLINGS[facet](catalog, selection)
  const flag = keeps ? `--${kebab(FACETS[facet])}` : `--exclude ${facet}`
  const present = [...new Set(catalog.rows.flatMap(labelsOf))]
  const possible = [...new Set([...present, ...late])]
  const wanted = new Set(typed.flatMap((name) => labelsLike(name, possible)))
  for (const name of typed.filter((name) => labelsLike(name, possible).length === 0)) {
    if (facet === "finding" && SEVERITIES[name as FindingCode] === "error")
      throw usageError(`${flag}: ${name} is an error, and rows with an error are always rejected. Name a warning.`)
    if (labelsLike(name, known).length === 0) throw unknownLabel(flag, name, facet === "split" ? possible : present)
    if (keeps && wanted.size === 0) throw usageError(matchesNothing(flag, name, present))
    warn(matchesNothing(flag, name, present))
  }
  const needsMedia = late.some((label) => wanted.has(label))
  const fromMedia = (row: Row) =>
    facet === "finding" && needsMedia ? mediaProblems(catalog.media, row).map(({ code }) => code) : []
  const has = (labels: ReadonlyArray<string>) => labels.some((label) => wanted.has(label))
  return { reason: facet, needsMedia, passes: (row) => (has(labelsOf(row)) || has(fromMedia(row))) === keeps }
}

type Warn = (message: string) => void

const COUNTS = { calls: (row: Row) => row.calls.length, turns: (row: Row) => row.turns, images: imageCountOf }

/** The tests of labels and counts. A name that no row has is a usage error, unless it is surely no slip. */
export function testsOf(catalog: Catalog, selection: Selection, warn: Warn): Test[] {
  const counted = Object.entries(COUNTS).flatMap(([reason, countOf]) => {
    const range = selection[reason as keyof typeof COUNTS]
    if (!range) return []
    const passes = (row: Row) => countOf(row) >= range.least && countOf(row) <= range.most
    if (!catalog.rows.some(passes)) {
      const counts = Int32Array.from(catalog.rows, countOf).sort()
      throw usageError(
        `--${reason}: no row is in that range. The rows have from ${counts[0] ?? 0} to ${counts.at(-1) ?? 0}.`,
      )
    }
    return [{ reason, needsMedia: false, passes }]
  })
  return [...selection.filters.map((filter) => testOf(filter, catalog, selection, warn)), ...counted]
}

export const firstFailure = (tests: ReadonlyArray<Test>, row: Row): string | undefined =>
  tests.find((test) => !test.passes(row))?.reason
