import { objectionToAdded } from "@trajmill/dialects/trainer/added-columns"
import { usageError } from "@trajmill/engine/errors"
import { typeOfText } from "@trajmill/io/json/inferred"
import type { Columns } from "@trajmill/io/tables/columns"
import { type ColumnTemplate, compileColumns } from "../expressions/column-templates.ts"
import { compile, type Expression, namesAny } from "../expressions/expression.ts"
import { IMAGE_PATHS } from "../expressions/variables.ts"
import type { ExportPlan } from "../options/export-plan.ts"
import { joinsOf } from "../options/selection-plan.ts"

/** The expressions in an export's options. */
export interface ExportExpressions {
  readonly where?: Expression
  readonly bestOf?: readonly [group: Expression, by: Expression]
  readonly columns?: ColumnTemplate
  /** By the name of a table, what it is joined on. */
  readonly joinKeys: ReadonlyMap<string, Expression>
  readonly all: ReadonlyArray<Expression>
}

const allOf = (conditions: ReadonlyArray<string>) =>
  conditions.map((text) => (conditions.length > 1 ? `(${text})` : text)).join(" && ")

/** Finds what is wrong with the columns whatever their values are, unless one of the target's tables could take them. */
function requireWritable({ expressions, fill }: ColumnTemplate, { exporter, settings }: ExportPlan) {
  const { struct } = typeOfText(fill(expressions.map(() => "null"))) as { struct: Columns }
  const objections = Object.values(exporter.tables).map((table) => objectionToAdded(struct, table.columns(settings)))
  if (objections.every(Boolean)) throw usageError(`--columns: ${objections[0]}.`)
}

/** Throws `UsageError`. */
export async function compileExpressions(plan: ExportPlan): Promise<ExportExpressions> {
  const { selection, settings } = plan
  const scope = { tables: Object.keys(selection.join ?? {}) }
  const conditions = typeof selection.where === "function" ? [] : (selection.where ?? [])
  const where = conditions.length > 0 ? await compile(allOf(conditions), "--where", scope, "condition") : undefined
  const bestOf =
    selection.bestOf &&
    ([
      await compile(selection.bestOf.group, "--best-of group", scope),
      await compile(selection.bestOf.by, "--best-of by", scope, "score"),
    ] as const)
  const columns = selection.columns && (await compileColumns(selection.columns, { ...scope, hasImagePaths: true }))
  if (columns) requireWritable(columns, plan)
  const joinKeys = new Map<string, Expression>()
  for (const { name, on } of joinsOf(selection)) if (on) joinKeys.set(name, await compile(on, `join.${name}.on`, {}))
  const all = [...(where ? [where] : []), ...(bestOf ?? []), ...(columns?.expressions ?? []), ...joinKeys.values()]
  if (settings.media !== "files" && namesAny(all, IMAGE_PATHS))
    throw usageError(
      `--columns uses ${IMAGE_PATHS}, and with --media ${settings.media} no image is a file. Use --media files.`,
    )
  return { where, bestOf, columns, joinKeys, all }
}
