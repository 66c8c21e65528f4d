import { defineReshaping, ExpressionText } from "./reshaping.ts"

export const keep = defineReshaping({
  name: "keep",
  version: 1,
  help: "leave out the rows for which this CEL expression is not true, before the steps that follow",
  options: ExpressionText('domain == "Chart"'),
  expressions: (text) => ({ condition: { text, kind: "condition" } }),
  explain: (_, text) => `not true: ${text}`,
  reshape: (members) =>
    members.map(({ values: { condition } }) =>
      condition ? undefined : { leftOutAs: condition === undefined ? "where-missing" : "not-kept" },
    ),
})
