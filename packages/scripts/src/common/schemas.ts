import * as Schema from "effect/Schema"

/** What a cache key holds of a script. It is the same wherever the files lie. */
export const Script = Schema.Struct({
  language: Schema.Literal("python", "javascript"),
  name: Schema.String,
  digest: Schema.String,
})
export type Script = typeof Script.Type

const ScriptFile = Schema.Struct({
  path: Schema.String,
  /** `module` and `commonjs` are JavaScript's two syntaxes. `dependency` is a file that only `depends` names. */
  kind: Schema.Literal("python", "module", "commonjs", "data", "dependency"),
  base64: Schema.String,
})
export type ScriptFile = typeof ScriptFile.Type

/** All that another machine needs to run a script. Paths start from `folder`, use `/` and may begin with `..`. */
export const ScriptFiles = Schema.Struct({
  /** Where the script lies on the submitter's disk. */
  folder: Schema.String,
  entry: Schema.String,
  contents: Schema.Array(ScriptFile),
  /** Node imports a linked file from where it really lies, so a copy needs the links too. */
  links: Schema.Array(Schema.Struct({ path: Schema.String, target: Schema.String })),
})
export type ScriptFiles = typeof ScriptFiles.Type
