import { usageError } from "@trajmill/engine/errors"
import { type FindingCode, IMAGE_WARNINGS, isError, SEVERITIES } from "@trajmill/model/finding"
import { Trajectory } from "@trajmill/model/trajectory"
import { labelsLike, matchesNothing, type Names, unchecked, unknownLabel } from "../operations/names.ts"
import type { SoFar, TableOperation } from "../operations/operation.ts"
import { type Explain, keepRows } from "../operations/outcome.ts"
import { FACETS, type Facet, type Filter } from "../options/filters.ts"
import { TRAIN } from "../options/sides.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { UNKNOWN_LICENCE } from "../prepare/spdx.ts"
import { imageCountOf } from "../table/media-roles.ts"
import type { Row } from "../table/row.ts"
import { rowsIn } from "../table/table.ts"
import { type Range, spellRange } from "../values/selection-values.ts"
import { kebab } from "../values/values.ts"
import { licenceLookup } from "./licences.ts"

interface Labelling {
  labelsOf(row: Row): ReadonlyArray<string>
  /** Labels that are no typing mistake, even if no row has them. */
  readonly known?: ReadonlyArray<string>
  /** Labels that rows get only once their media is read. */
  readonly late?: ReadonlyArray<string>
}

type Labelled = Pick<SoFar, "known" | "findingCodes">

const LABELLINGS: Readonly<Record<Facet, (run: ExportRun, soFar: Labelled) => Labelling>> = {
  source: ({ catalog }) => ({ labelsOf: (row) => [row.source.name], known: catalog.sources.map(({ name }) => name) }),
  domain: () => ({ labelsOf: (row) => [row.domain] }),
  modality: () => ({ labelsOf: (row) => [row.modality], known: Trajectory.fields.modality.literals }),
  kind: () => ({ labelsOf: (row) => [row.kind], known: Trajectory.fields.kind.literals }),
  tool: () => ({ labelsOf: (row) => row.calls }),
  finding: ({ plan }, { findingCodes }) => ({
    labelsOf: findingCodes(),
    known: (Object.keys(SEVERITIES) as FindingCode[]).filter((code) => !isError({ code })),
    late: [...IMAGE_WARNINGS, ...(plan.selection.checkCrops ? ["crop-mismatch", "call-box-invalid"] : [])],
  }),
  licence({ files }, { known }) {
    // The rows that names are looked up in may not have been given their declared licences yet.
    const licenceOf = licenceLookup(files.licences, known)
    return { labelsOf: (row) => [licenceOf(row) ?? UNKNOWN_LICENCE], known: [UNKNOWN_LICENCE] }
  },
  split: ({
    plan: {
      selection: { sides },
    },
  }) => ({
    labelsOf: (row) => [row.split ?? TRAIN],
    late: sides.length > 0 ? [TRAIN, ...sides.map(({ name }) => name)] : [],
  }),
}

function resolveFilter(run: ExportRun, soFar: Labelled, { facet, keeps, typed }: Filter, { refuse, warn }: Names) {
  const { labelsOf, known = [], late = [] } = LABELLINGS[facet](run, soFar)
  const flag = keeps ? `--${kebab(FACETS[facet])}` : `--exclude ${facet}`
  const found = new Set<string>()
  for (const row of rowsIn(soFar.known)) for (const label of labelsOf(row)) found.add(label)
  const present = [...found]
  const possible = [...new Set([...present, ...late])]
  const wanted = new Set(typed.flatMap((name) => labelsLike(name, possible)))
  for (const name of typed.filter((name) => labelsLike(name, possible).length === 0)) {
    if (facet === "finding" && SEVERITIES[name as FindingCode] === "error")
      throw usageError(`${flag}: ${name} is an error, and rows with an error are always rejected. Name a warning.`)
    if (labelsLike(name, known).length === 0) refuse(unknownLabel(flag, name, facet === "split" ? possible : present))
    else if (keeps && wanted.size === 0) refuse(matchesNothing(flag, name, present))
    else warn(matchesNothing(flag, name, present))
  }
  return {
    facet,
    isLate: late.some((label) => wanted.has(label)),
    passes: (row: Row) => labelsOf(row).some((label) => wanted.has(label)) === keeps,
    explain(row: Row): string {
      if (keeps) return `${flag} keeps only ${typed.join(", ")}`
      return `${flag} names ${[...new Set(labelsOf(row))].filter((label) => wanted.has(label)).join(", ")}`
    },
  }
}

/** The filters on these facets. One that names a label which rows get with their media is `late`, and waits for that. */
export function byLabel(
  run: ExportRun,
  facets: ReadonlyArray<Facet>,
  when: "early" | "late",
): TableOperation<Labelled> | undefined {
  const filters = run.plan.selection.filters.filter(({ facet }) => facets.includes(facet))
  if (filters.length === 0) return undefined
  return {
    name: `filter by ${[...new Set(filters.map(({ facet }) => facet))].join(", ")}`,
    run(table, { known, findingCodes }) {
      const found = { known, findingCodes }
      const tests = filters.map((filter) => resolveFilter(run, found, filter, unchecked(known)))
      const due = tests.filter(({ isLate }) => isLate === (when === "late"))
      const failedBy = (row: Row): (typeof due)[number] | undefined => due.find(({ passes }) => !passes(row))
      const explain: Explain = (row) => ({ detail: failedBy(row)?.explain(row) })
      return { ...keepRows(table, (row) => failedBy(row)?.facet, explain), found }
    },
    check(names, found) {
      const labelled = { ...(found.at(-1) as Labelled), known: names.known }
      if (when === "early") for (const filter of filters) resolveFilter(run, labelled, filter, names)
    },
  }
}

const COUNTS = {
  calls: (row: Row): number => row.calls.length,
  turns: (row: Row): number => row.turns,
  images: imageCountOf,
}

export function byCount(name: keyof typeof COUNTS, { least, most }: Range): TableOperation {
  const countOf = COUNTS[name]
  const passes = (row: Row): boolean => countOf(row) >= least && countOf(row) <= most
  const explain: Explain = (row) => ({
    detail: `it has ${countOf(row)}, and --${name} is ${spellRange({ least, most })}`,
  })
  return {
    name,
    run: (table) => keepRows(table, (row) => (passes(row) ? undefined : name), explain),
    check({ known, refuse }) {
      if (known.some((table) => table.some(passes))) return
      const counts = Int32Array.from(rowsIn(known), countOf).sort()
      refuse(`--${name}: no row is in that range. The rows have from ${counts[0] ?? 0} to ${counts.at(-1) ?? 0}.`)
    },
  }
}
