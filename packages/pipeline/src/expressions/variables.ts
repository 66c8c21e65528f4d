import { memberTexts, objectText } from "@trajmill/io/json/text"
import type { Trajectory } from "@trajmill/model/trajectory"

/** What an expression can see of a row. What is dear is a function, and is called only if an expression names it. */
export interface RowValues extends Pick<Trajectory, "id" | "source" | "domain" | "modality" | "kind" | "licence"> {
  readonly turns: number
  readonly images: number
  /** The names of the tools called, in order. */
  readonly calls: ReadonlyArray<string>
  tokens(): number
  lossTokens(): number
  question(): string
  answer(): string | undefined
  reply(): string | undefined
  transcript(): string
  chance(): number
  /** As JSON. */
  extra(): string
  /** The row's record in a joined table, as JSON. */
  joined(table: string): string | undefined
  imagePaths?(): ReadonlyArray<string>
}

interface Variable {
  readonly type: string
  of(row: RowValues, fromJson: (json: string) => unknown): unknown
}

const text = (of: (row: RowValues) => string | undefined): Variable => ({ type: "string", of })
const count = (of: (row: RowValues) => number): Variable => ({ type: "int", of: (row) => BigInt(of(row)) })

export const CHANCE = "chance"

const VARIABLES: Readonly<Record<string, Variable>> = {
  id: text((row) => row.id),
  source: text((row) => row.source),
  domain: text((row) => row.domain),
  modality: text((row) => row.modality),
  kind: text((row) => row.kind),
  licence: text((row) => row.licence ?? "unknown"),
  turns: count((row) => row.turns),
  calls: count((row) => row.calls.length),
  images: count((row) => row.images),
  tokens: count((row) => row.tokens()),
  loss_tokens: count((row) => row.lossTokens()),
  tools: { type: "list<string>", of: (row) => row.calls },
  question: text((row) => row.question()),
  answer: text((row) => row.answer()),
  reply: text((row) => row.reply()),
  transcript: text((row) => row.transcript()),
  [CHANCE]: { type: "double", of: (row) => row.chance() },
  extra: { type: "map", of: (row, fromJson) => fromJson(row.extra()) },
}

/** These need the sizes of the row's images. */
export const TOKEN_VARIABLES: ReadonlyArray<string> = ["tokens", "loss_tokens"]

export const IMAGE_PATHS = "image_paths"

const CEL_WORDS =
  "true false null in as break const continue else for function if import let loop package namespace return var void while bool bytes double dyn int list map null_type optional string type uint google cel".split(
    " ",
  )

export const isFreeName = (name: string): boolean =>
  /^[a-z]\w*$/i.test(name) && !Object.hasOwn(VARIABLES, name) && name !== IMAGE_PATHS && !CEL_WORDS.includes(name)

/** The names beside `VARIABLES` that an expression may use. */
export interface Scope {
  readonly tables?: ReadonlyArray<string>
  readonly hasImagePaths?: boolean
}

export const variablesIn = ({ tables = [], hasImagePaths }: Scope): ReadonlyMap<string, Variable> =>
  new Map<string, Variable>([
    ...Object.entries(VARIABLES),
    ...(hasImagePaths
      ? [[IMAGE_PATHS, { type: "list<string>", of: (row: RowValues) => row.imagePaths?.() }] as const]
      : []),
    ...tables.map((name): [string, Variable] => [
      name,
      { type: "map", of: (row, fromJson) => fromJson(row.joined(name) ?? "{}") },
    ]),
  ])

/** A row's unknown keys. A task has its judge-only columns too, and those win. */
export function extraOf({ kind, extra, targets }: Pick<Trajectory, "kind" | "extra" | "targets">): string {
  const judged = kind === "task" ? targets?.extra : undefined
  return extra && judged
    ? objectText(new Map([...memberTexts(extra), ...memberTexts(judged)]))
    : (judged ?? extra ?? "{}")
}
