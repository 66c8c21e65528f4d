import * as Schema from "effect/Schema"
import type { OptionTable } from "../values/values.ts"

export const PUBLISH_OPTIONS = {
  public: {
    schema: Schema.Boolean,
    form: "switch",
    help: "if the repository is new, let anyone read it (default: private)",
  },
} satisfies OptionTable
