import { canonical } from "../canonical/dialect.ts"
import { msSwift, openAi, shareGpt } from "../chat/dialects.ts"
import type { Dialect } from "../dialect.ts"
import { oneSearch } from "../onesearch/dialect.ts"
import { openVisTool } from "../openvistool/dialect.ts"
import { plain } from "../plain/dialect.ts"
import { vcTooler } from "../vc-tooler/dialect.ts"
import { verl } from "../verl/dialect.ts"

/** From the most particular to the most general: the first that recognises a file reads it. */
export const DIALECTS: ReadonlyArray<Dialect> = [
  plain,
  canonical,
  oneSearch,
  vcTooler,
  openVisTool,
  verl,
  openAi,
  shareGpt,
  msSwift,
]

export const dialectNamed = (name: string): Dialect => DIALECTS.find((dialect) => dialect.name === name) as Dialect
