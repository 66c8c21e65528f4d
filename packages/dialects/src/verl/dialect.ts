import { isObject } from "@trajmill/io/json/values"
import { BadRow } from "@trajmill/model/finding"
import { NO_TARGETS } from "@trajmill/model/trajectory"
import { fieldsOf, readChat } from "../chat/decode.ts"
import { SWIFT_STYLE } from "../conversation/spelling.ts"
import type { Dialect } from "../dialect.ts"
import { Fields } from "../fields.ts"

/** RL tasks: a `prompt`, with what the judge needs beside it. TRL's GRPO rows have the same shape. */
export const verl: Dialect = {
  name: "verl",
  version: 1,
  recognises: (record) => Array.isArray(record.prompt) && !("completion" in record),
  decode(record) {
    const fields = fieldsOf(record)
    const { row, known } = readChat(record, fields, "prompt", "verl", SWIFT_STYLE)
    if (row.messages.at(-1)?.role === "assistant") {
      throw new BadRow("turn-order", "The prompt ends on the assistant, so there is nothing to answer.", "prompt")
    }
    const { reward_model: reward } = fields.values
    const truth = isObject(reward) ? new Fields(reward, () => fields.json("reward_model")).text("ground_truth") : null
    const targets = { ...NO_TARGETS, answer: truth ?? fields.text("solution"), extra: fields.others(known) }
    return Object.assign(row, { kind: "task", targets } as const)
  },
}
