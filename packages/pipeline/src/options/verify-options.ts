import * as Schema from "effect/Schema"
import { countOrShare, fieldsOf, type OptionTable, Path } from "../values/values.ts"
import { INGEST_OPTIONS } from "./options.ts"

export const VERIFY_OPTIONS = {
  sample: {
    schema: countOrShare("files"),
    form: "value",
    value: "N|P%",
    help: "also check the bytes of this many files, chosen anew each time",
  },
  full: { schema: Schema.Boolean, form: "switch", help: "check every byte" },
  repair: { schema: Schema.Boolean, form: "switch", help: "have the next run write each damaged file again" },
  mediaRoot: { ...INGEST_OPTIONS.mediaRoot, help: "for --media reference: the new place of a source that has moved" },
  workers: INGEST_OPTIONS.workers,
} satisfies OptionTable

export const VerifyOptions = Schema.Struct({ folder: Path, ...fieldsOf(VERIFY_OPTIONS) })
export type VerifyOptions = typeof VerifyOptions.Type
