import { usageError } from "@trajmill/engine/errors"
import { childUri, type Storages } from "@trajmill/io/open/storages"
import type { Storage } from "@trajmill/io/storage/storage"
import { quote } from "@trajmill/model/finding"
import { compile, type Expression, keysRead } from "../expressions/expression.ts"
import { type IdList, readIdList } from "../keyed/id-lists.ts"
import { type KeyedFile, readKeyedFile } from "../keyed/keyed-file.ts"
import { type KeyedTable, readTable } from "../keyed/tables.ts"
import type { ExportPlan } from "../options/export-plan.ts"
import { joinsOf } from "../options/selection-plan.ts"
import { requireOutside, requireSourcesOutside } from "../sources/separation.ts"
import { allExpressionsOf, type Step } from "../steps/step.ts"
import { findTokenizer, type TokenizerFile } from "../tokens/tokenizer.ts"
import { didYouMean } from "../values/values.ts"
import type { BenchmarkPlan } from "./benchmark-plan.ts"
import { planBenchmark } from "./benchmark-plan.ts"
import { compileExpressions, type ExportExpressions } from "./expressions.ts"
import { loadSpdx } from "./spdx.ts"

/** What an export reads besides its sources, and the expressions that use it. */
export interface SelectionFiles {
  readonly tokenizer?: TokenizerFile
  readonly benchmarks: ReadonlyArray<BenchmarkPlan>
  readonly onlyIds: ReadonlyArray<IdList & KeyedFile>
  readonly excludeIds: ReadonlyArray<IdList & KeyedFile>
  /** By the name that `--join` gives each. */
  readonly tables: ReadonlyMap<string, KeyedTable & KeyedFile>
  readonly expressions: ExportExpressions
  /** For each step, what it groups rows by. */
  readonly groups: ReadonlyArray<Expression | undefined>
  /** What `--licence` says, as SPDX spells it. */
  readonly licences: ReadonlyMap<string, string | null>
}

async function readJoined(storages: Storages, name: string, typed: string, expressions: ReadonlyArray<Expression>) {
  const table = await readKeyedFile(storages, `--join ${name}`, typed, (file) =>
    readTable(file, keysRead(expressions, name)),
  )
  for (const expression of expressions) {
    const unknown = keysRead([expression], name)?.find((column) => !table.columns.includes(column))
    if (unknown === undefined) continue
    const advice =
      didYouMean(unknown, table.columns) || ` Its columns are ${table.columns.map(quote).join(", ") || "none"}.`
    throw usageError(
      `${expression.place}: no row has ${quote(`${name}.${unknown}`)}, since ${typed} has no such column.${advice}`,
    )
  }
  return [name, table] as const
}

async function spellLicences(typed: Readonly<Record<string, string>> | undefined): Promise<SelectionFiles["licences"]> {
  if (!typed) return new Map()
  const { spell } = await loadSpdx()
  return new Map(Object.entries(typed).map(([name, licence]) => [name, spell(licence)]))
}

export async function findSelectionFiles(
  storages: Storages,
  plan: ExportPlan,
  steps: ReadonlyArray<Step>,
): Promise<SelectionFiles> {
  const { tokenizer, decontaminate = [], matchBy, onlyIds = [], excludeIds = [] } = plan.selection
  const expressions = await compileExpressions(plan)
  const ofSteps = await Promise.all(
    steps.flatMap((step) =>
      allExpressionsOf(step).flatMap((one) =>
        one.tables
          ? [compile(one.expression, one === step.where ? `The where of ${step.label}` : step.label, one)]
          : [],
      ),
    ),
  )
  const listed = (option: string, files: ReadonlyArray<string>, mark: "good" | "bad") =>
    Promise.all(files.map((typed) => readKeyedFile(storages, option, typed, (file) => readIdList(file, mark))))
  const all = [...expressions.all, ...ofSteps]
  return {
    expressions,
    groups: await Promise.all(steps.map(({ label, group }) => group && compile(group.expression, label, group))),
    licences: await spellLicences(plan.selection.licence),
    tables: new Map(
      await Promise.all(joinsOf(plan.selection).map(({ name, file }) => readJoined(storages, name, file, all))),
    ),
    onlyIds: await listed("--only-ids", onlyIds, "good"),
    excludeIds: await listed("--exclude-ids", excludeIds, "bad"),
    tokenizer: tokenizer === undefined ? undefined : await findTokenizer(storages, tokenizer),
    benchmarks: await Promise.all(
      decontaminate.map((typed) => planBenchmark(storages, typed, matchBy?.includes("image") ?? true)),
    ),
  }
}

export async function requireSelectionFilesOutside(
  outputs: ReadonlyArray<Storage>,
  { tokenizer, benchmarks, tables, onlyIds, excludeIds }: SelectionFiles,
): Promise<void> {
  if (tokenizer) await requireOutside(outputs, "the tokenizer", childUri(tokenizer.uri, tokenizer.file))
  for (const { option, uri } of [...tables.values(), ...onlyIds, ...excludeIds])
    await requireOutside(outputs, `the file of ${option}`, uri)
  for (const benchmark of benchmarks) {
    await requireSourcesOutside(outputs, benchmark.sources, "a benchmark")
    for (const { path } of benchmark.files)
      await requireOutside(outputs, "a benchmark's image", childUri(benchmark.uri, path))
  }
}
