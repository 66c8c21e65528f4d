import { sumOf } from "@trajmill/engine/collections"
import * as Schema from "effect/Schema"
import { Label } from "../values/selection-values.ts"
import { defineReshaping, ExpressionText, scoreOf, withFound } from "./reshaping.ts"

/** Of no values there is only a count. An expression then finds the mean missing, where null would make it fail. */
function statsOf(values: ReadonlyArray<number>): Record<string, number> {
  const count = values.length
  if (count === 0) return { count }
  return {
    count,
    mean: sumOf(values, (value) => value) / count,
    min: values.reduce((least, value) => Math.min(least, value)),
    max: values.reduce((most, value) => Math.max(most, value)),
  }
}

export const groupStats = defineReshaping({
  name: "group-stats",
  version: 1,
  help: "give each row of a group the count, mean, min and max of a value, in its extra",
  options: Schema.Struct({ group: ExpressionText("extra.task"), of: ExpressionText("extra.score"), as: Label }),
  expressions: ({ group, of }) => ({ group: { text: group }, of: { text: of, kind: "score" } }),
  reshape(members, { as }) {
    const stats = JSON.stringify(statsOf(members.flatMap(({ values }) => scoreOf(values.of) ?? [])))
    return members.map(({ draft }) => ({ becomes: withFound(draft, as, stats) }))
  },
})
