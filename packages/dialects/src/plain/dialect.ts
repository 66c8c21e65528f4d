import { printJson } from "@trajmill/io/json/values"
import type { Dialect } from "../dialect.ts"
import { Given } from "./given.ts"
import { readRow } from "./read.ts"

/** Rows as `--to plain` writes them. Without the key `plain` they look like OpenAI's. */
export const plain: Dialect = {
  name: "plain",
  version: 2,
  namesSources: true,
  recognises: (record) => "plain" in record && "messages" in record,
  decode: ({ value, text }) =>
    readRow(new Given(value, text === undefined ? { written: printJson, typed: true } : { written: text })),
}
