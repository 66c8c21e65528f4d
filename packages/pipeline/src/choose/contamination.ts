import { groupBy } from "@trajmill/engine/collections"
import { keyOf } from "@trajmill/engine/digest"
import { counted } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { measureQuestion, QUESTION } from "../measures/question.ts"
import { NearIndex } from "../media/near-index.ts"
import { UNMENDED } from "../mending/changes.ts"
import type { Running, TableOperation } from "../operations/operation.ts"
import { keepRows } from "../operations/outcome.ts"
import type { BenchmarkFacts, Contamination } from "../operations/report.ts"
import { measure } from "../pass/answers.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import type { Catalog } from "../read/catalog.ts"
import { queryContentsOf, shownContentsOf } from "../table/media-roles.ts"
import type { Row } from "../table/row.ts"
import { type Benchmark, readBenchmark } from "./benchmarks.ts"

/** A question that this many rows share, and nothing else, is more likely a stock prompt than a leak. */
const STOCK_PROMPT_ROWS = 20

const DEFAULT_MATCH_BY = ["image", "question"] as const

/** One benchmark, indexed. It gives a row's strongest match. */
class Matcher {
  private readonly byContent = new Map<number, string>()
  private readonly byQuestion = new Map<number, string>()
  private readonly near: { readonly index: NearIndex; readonly ids: ReadonlyArray<string> }

  constructor(
    readonly benchmark: Benchmark,
    private readonly by: { readonly image: boolean; readonly question: boolean; readonly look: boolean },
  ) {
    const { media, pictures, items } = benchmark
    const byLook = new Map<Uint8Array, string>()
    for (const item of items) {
      if (by.question && item.question !== undefined && !this.byQuestion.has(item.question))
        this.byQuestion.set(item.question, item.id)
      for (const content of by.image ? queryContentsOf(media, item) : []) {
        if (pictures.isFlat(content) || this.byContent.has(content)) continue
        this.byContent.set(content, item.id)
        const hash = by.look ? pictures.hashOf(content) : undefined
        if (hash && !byLook.has(hash)) byLook.set(hash, item.id)
      }
    }
    this.near = { index: new NearIndex([...byLook.keys()]), ids: [...byLook.values()] }
  }

  /** Tells one version of the benchmark from another. */
  get description(): BenchmarkFacts {
    const { name, media, items } = this.benchmark
    const hashes = Array.from(this.byContent.keys(), (content) => media.contents.hashOf(content))
    const digest = keyOf(hashes.sort(), [...this.byQuestion.keys()].sort())
    return { name, items: items.length, images: this.byContent.size, questions: this.byQuestion.size, digest }
  }

  match(row: Row, question: number | undefined, { media, pictures }: Catalog): Contamination | undefined {
    const found = (by: Contamination["by"], matched: string, content?: number): Contamination => {
      const sha256 = content === undefined ? undefined : media.contents.hashOf(content)
      return { id: row.id, benchmark: this.benchmark.name, by, matched, sha256 }
    }
    const contents = this.by.image ? shownContentsOf(media, row) : []
    for (const content of contents) {
      const same = this.byContent.get(this.benchmark.media.contents.find(media.contents.hashOf(content)))
      if (same !== undefined) return found("image", same, content)
    }
    for (const content of this.by.look ? contents : []) {
      const hash = pictures.hashOf(content)
      const [first] = hash ? this.near.index.near(hash).sort((a, b) => a - b) : []
      if (first !== undefined) return found("near-image", this.near.ids[first] as string, content)
    }
    const asked = question === undefined ? undefined : this.byQuestion.get(question)
    return asked === undefined ? undefined : found("question", asked)
  }
}

const describeMatch = ({ benchmark, by, matched }: Contamination): string =>
  `it matches ${matched} of ${benchmark} by ${by}`

function readMatchers(run: ExportRun): Running<Matcher[]> {
  const { matchBy = DEFAULT_MATCH_BY, nearDuplicates = false } = run.plan.selection
  const image = matchBy.includes("image")
  const by = { image, question: matchBy.includes("question"), look: image && nearDuplicates }
  return Effect.forEach(run.files.benchmarks, (plan) =>
    Effect.map(readBenchmark(run, plan, image), (benchmark) => new Matcher(benchmark, by)),
  )
}

function warnOfBenchmark({ benchmark, description }: Matcher, matchBy: ReadonlyArray<string> = DEFAULT_MATCH_BY) {
  if (description.images + description.questions > 0) return benchmark.warnings
  return [
    ...benchmark.warnings,
    `${benchmark.name} has no ${matchBy.join(" or ")} to match by, so no row can match it.`,
  ]
}

/** Where the matches may be too many, or too few. */
function warnOfMatches(
  benchmarks: ReadonlyArray<BenchmarkFacts>,
  matches: ReadonlyArray<Contamination>,
  looks: boolean,
) {
  const hasImageMatch = (name: string): boolean =>
    matches.some(({ benchmark, by }) => benchmark === name && by === "image")
  const warnings = benchmarks
    .filter(({ name, images }) => !looks && images > 0 && !hasImageMatch(name))
    .map(
      ({ name }) =>
        `No image has the bytes of one in ${name}. Resized or re-encoded copies match only with --near-duplicates.`,
    )
  const byQuestion = matches.filter(({ by }) => by === "question")
  const [commonest = []] = [...groupBy(byQuestion, ({ matched }) => matched).values()].sort(
    (a, b) => b.length - a.length,
  )
  if (commonest.length < STOCK_PROMPT_ROWS) return warnings
  const matching = `${counted(commonest.length, "row")} match ${commonest[0]?.matched} by question alone`
  return [...warnings, `${matching}. If that is a stock prompt, use --match-by image.`]
}

/**
 * Finds each row that matches a benchmark, before or after any step, and leaves it out unless matches are only listed.
 * It needs the column `QUESTION`.
 */
export function decontaminate(run: ExportRun): TableOperation<ReadonlyArray<Contamination>> {
  const { matchBy, contaminated, nearDuplicates = false } = run.plan.selection
  /** They are read for the first batch. */
  let matchers: ReadonlyArray<Matcher> | undefined
  const describe = (): BenchmarkFacts[] => matchers?.map(({ description }) => description) ?? []
  return {
    name: "decontaminate",
    run: (table) =>
      Effect.gen(function* () {
        const all = matchers ?? (yield* readMatchers(run))
        const warnings = matchers ? [] : all.flatMap((one) => warnOfBenchmark(one, matchBy))
        matchers = all
        const originals = yield* measure(run, table.filter((row) => row.before).asBefore(), measureQuestion)
        const matchIn = (one: Matcher, row: Row): Contamination | undefined => {
          const unmended = row.inVersion(row.get(UNMENDED))
          const { before } = row
          return (
            one.match(row, row.get(QUESTION), run.catalog) ??
            (unmended && one.match(unmended, undefined, run.catalog)) ??
            (before && one.match(before, originals.row(row.number).get(QUESTION), run.catalog))
          )
        }
        const found: Contamination[] = []
        const matchesOf = (row: Row): Contamination[] => all.flatMap((one) => matchIn(one, row) ?? [])
        const reasonOf = (row: Row): string | undefined => {
          const matches = matchesOf(row)
          found.push(...matches)
          return matches.length > 0 && contaminated !== "list" ? "contaminated" : undefined
        }
        const outcome = keepRows(table, reasonOf, (row) => ({ detail: matchesOf(row).map(describeMatch).join("; ") }))
        return { ...outcome, warnings, found }
      }),
    check({ warn }, found) {
      for (const warning of warnOfMatches(describe(), found.flat(), nearDuplicates)) warn(warning)
    },
    report(_, found) {
      const matches = found.flat()
      const countIn = (name: string): number => matches.filter(({ benchmark }) => benchmark === name).length
      const benchmarks = describe().map((one) => ({ ...one, matched: countIn(one.name) }))
      return { selection: { benchmarks }, lists: { contaminated: matches } }
    },
  }
}
