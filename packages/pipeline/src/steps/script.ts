import { basename, resolve } from "node:path"
import { bundleScript, type Script, type ScriptFiles } from "@trajmill/scripts/bundle"
import { hostFor } from "@trajmill/scripts/host"
import * as Schema from "effect/Schema"
import { asRunError, SCRIPT_SECONDS } from "../values/script-errors.ts"
import { listOf, Path, Seconds } from "../values/values.ts"
import type { StepKind } from "./step.ts"
import { WHERE_FIELD } from "./step.ts"

const Entry = Schema.Struct({
  script: Path.annotations({ description: "a Python or JavaScript file that changes a row" }),
  depends: Schema.optional(listOf(Path)).annotations({ description: "other files that its results depend on" }),
  timeout: Schema.optional(Seconds).annotations({ description: "the seconds that a row may take (default: 600)" }),
  ...WHERE_FIELD,
})

export const script: StepKind<typeof Entry.Type, Script, { files: ScriptFiles; timeoutSeconds: number }> = {
  name: "script",
  version: 1,
  entry: Entry,
  changesMedia: true,
  async load({ script: path, depends = [], timeout = SCRIPT_SECONDS }, { folder }) {
    const others = depends.map((other) => resolve(folder, other))
    const { script, files } = await bundleScript(resolve(folder, path), others).catch(asRunError)
    return { label: basename(path), settings: script, code: { files, timeoutSeconds: timeout } }
  },
  open: (script, { files, timeoutSeconds }) =>
    hostFor(script, files, { functionName: "transform", timeoutSeconds }).catch(asRunError),
}
