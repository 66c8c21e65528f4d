import type { TableRecord } from "@trajmill/io/tables/format"
import type { PairForm } from "../trainer/pair-table.ts"

/** The rejected side inherits nothing from the chosen one, so it has every column again. */
const asRejected = <A>(side: Readonly<Record<string, A>>): Record<string, A> =>
  Object.fromEntries(Object.entries(side).map(([name, value]) => [`rejected_${name}`, value]))

/** Its code for pairs does not know the role `tool_response`, and would move a result's image into the question. */
function withToolRole(side: TableRecord): TableRecord {
  const messages = side.messages as ReadonlyArray<{ readonly role: string }>
  return { ...side, messages: messages.map((one) => (one.role === "tool_response" ? { ...one, role: "tool" } : one)) }
}

export const SWIFT_PAIRS: PairForm = {
  columns: (ofSide) => ({ ...ofSide, ...asRejected(ofSide) }),
  join: (chosen, rejected) => ({ ...withToolRole(chosen), ...asRejected(withToolRole(rejected)) }),
}
