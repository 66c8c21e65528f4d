import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { parseRecipe } from "../src/options/recipe.ts"
import { row, text, transformed, user } from "./steps-support.ts"

const refusalOf = (recipe) => Effect.runPromise(Effect.flip(parseRecipe("a.yaml", JSON.stringify(recipe))))
const exporting = (options) => ({ sources: ["a"], exports: [{ out: "o", ...options }] })

it.each([
  [exporting({ holdout: "10%" }), "exports[0].holdout must be a map such as { NAME: VALUE }."],
  [exporting({ exclude: ["domain=Chart"] }), "exports[0].exclude must be a map such as { NAME: VALUE }."],
  [exporting({ "best-of": "extra.task" }), "exports[0].best-of must be a map such as { group: …, by: … }."],
  [exporting({ shuffle: "often" }), "exports[0].shuffle must be true or false."],
  [exporting({ domain: { name: "Chart" } }), "exports[0].domain must be text, a number or a list."],
  [{ sources: "a", exports: [{ out: "o" }] }, "sources must be a map such as { NAME: VALUE } or a list."],
  [{ sources: ["a"], exports: { out: "o" } }, "exports must be a list."],
  [{ sources: ["a"], exports: ["o"] }, "exports[0] must be a map such as { out: …, to: … }."],
])("says in plain words which form is wanted in %j", async (recipe, message) => {
  expect((await refusalOf(recipe)).message).toBe(`a.yaml: ${message}`)
})

it("says which form a step's options must have", async () => {
  const { error } = await transformed([row("a", [user(text("Tide?"))])], [{ replace: "tide" }])
  expect(error.message).toBe("transform[0].replace must be a map such as { find: …, with: … }.")
})
