import { expect, it } from "vitest"
import { checkCalls } from "../src/conversation/tools.ts"
import { call, decode, turns } from "./support/rows.ts"

const toolsOf = (schema, $defs = {}) =>
  JSON.stringify([{ name: "f", parameters: { properties: { x: schema }, $defs } }])
const callOf = (x) => ({ name: "f", arguments: JSON.stringify({ x }) })
const problemsOf = (schema, x, $defs = {}) => checkCalls([callOf(x)], toolsOf(schema, $defs))
const GIVEN_UP = [{ code: "arguments-unchecked", message: expect.stringContaining("too many steps") }]

const ref = (name) => ({ $ref: `#/$defs/${name}` })
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
/** Definitions 0 to `length`, of which each uses the next. */
const chain = (length, link) => ({ ...times(length, (index) => link(ref(index + 1))), [length]: {} })

it.each(["anyOf", "oneOf"])("checks a small tree of %s, and gives up on a deep one", (keyword) => {
  const node = (op) => ({ type: "object", properties: { args: { items: ref("E") }, op: { const: op } } })
  const $defs = { E: { [keyword]: [{ type: "number" }, ...[..."+-*/"].map(node)] } }
  const tree = (depth, leaf) => (depth === 0 ? leaf : { op: "/", args: [tree(depth - 1, leaf), 1] })
  expect(problemsOf(ref("E"), tree(4, 1), $defs)).toEqual([])
  expect(problemsOf(ref("E"), tree(4, "one"), $defs)).toMatchObject([{ code: "arguments-schema" }])
  expect(problemsOf(ref("E"), tree(20, 1), $defs)).toMatchObject(GIVEN_UP)
})

it.each([
  ["references that fan out through allOf", chain(60, (next) => ({ allOf: [next, next] }))],
  ["references that fan out through not", chain(60, (next) => ({ ...next, not: { not: next } }))],
  ["references that fan out through if", chain(60, (next) => ({ if: next, else: false, ...next }))],
  ["a reference to itself", { 0: ref(0) }],
  ["a long chain of references", chain(2000, (next) => next)],
])("gives up on %s", (_, $defs) => {
  expect(problemsOf(ref(0), 1, $defs)).toMatchObject(GIVEN_UP)
})

const names = times(1000, (index) => `k${index}`)
it.each([
  ["minLength", { minLength: 1 }, "a".repeat(50_000)],
  ["enum", { enum: names }, "k1"],
  ["required", { required: names }, Object.fromEntries(names.map((name) => [name, 0]))],
  ["properties", { properties: Object.fromEntries(names.map((name) => [name, true])) }, {}],
])("counts the size of what %s reads, each time", (_, schema, value) => {
  const $defs = { ...chain(12, (next) => ({ allOf: [next, next] })), 12: schema }
  expect(problemsOf(ref(12), value, $defs)).toEqual([])
  expect(problemsOf(ref(0), value, $defs)).toMatchObject(GIVEN_UP)
})

it("checks a long list, and gives up on comparing all its pairs", () => {
  const numbers = times(100_000, (index) => index)
  expect(problemsOf({ items: { type: "number" } }, [...numbers, "a"])).toMatchObject([{ code: "arguments-schema" }])
  expect(problemsOf({ uniqueItems: true }, [1, 2, 1])).toMatchObject([{ code: "arguments-schema" }])
  expect(problemsOf({ uniqueItems: true }, numbers)).toMatchObject(GIVEN_UP)
})

it("has one budget for a row's calls, whatever rows came before", () => {
  const [tools, calls] = [
    toolsOf(
      ref(0),
      chain(10, (next) => ({ allOf: [next, next] })),
    ),
    times(5, () => callOf(1)),
  ]
  const first = checkCalls(calls, tools)
  expect(first.map(({ message }) => message.slice(0, 6))).toEqual(["Call 4", "Call 5"])
  expect(checkCalls(calls, tools)).toEqual(first)
})

it.each([[{ $ref: "other.json" }], [{ required: true }]])("names a schema that it cannot use: %j", (schema) => {
  expect(problemsOf(schema, {})).toMatchObject([
    { code: "arguments-unchecked", message: expect.stringContaining("malformed") },
  ])
})

it("keeps a row that it could not check", () => {
  const messages = turns(["user", "Go."], ["tool_call", call("f")])
  const { problems } = decode("ms-swift", { tools: toolsOf(ref(0), { 0: ref(0) }), messages })
  expect(problems).toMatchObject(GIVEN_UP)
})
