import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { fresh, numberedPicture, picture, put } from "./inputs-support.ts"
import { argumentsIn, call, image, result, row, says, schema, text, transformed, user } from "./steps-support.ts"

const ask = user(text("Which pier?"))
const system = (prompt) => ({ role: "system", content: [text(prompt)] })
const exchange = (name, given, answer = "ok") => [says(call(name, given)), result(text(answer))]
const names = ({ tools }) => tools.map(({ name }) => name)
const finalText = ({ messages }) => messages.at(-1).content.at(-1).text

describe("system", () => {
  const listing = `# Tools\nSignatures are within <tools></tools> tags:\n<tools>\n${JSON.stringify({ type: "function", function: schema("zoom") })}\n</tools>`

  it("keeps the tools that only the old prompt listed", async () => {
    const { rows, notes } = await transformed(
      [row("a", [system(listing), ask, ...exchange("zoom", {})])],
      [{ system: "New." }],
    )
    expect([rows[0].tools, rows[0].messages[0].content]).toEqual([[schema("zoom")], [text("New.")]])
    expect(notes).toEqual([expect.stringContaining("<tools> list")])
  })

  it("is the remedy that rename-tool names for such a prompt", async () => {
    const steps = [{ "rename-tool": { from: "zoom", to: "look" } }]
    const rows = [row("a", [system(listing), ask, ...exchange("zoom", {})])]
    const { reasons, warnings } = await transformed(rows, steps)
    expect(reasons).toEqual({ a: "prompt-stale" })
    expect(warnings.at(-1)).toMatchObject({ id: "set/a", code: "step-left-out", message: /with a system step/ })
    expect(names((await transformed(rows, [{ system: "New." }, ...steps])).rows[0])).toEqual(["look"])
    expect(names((await transformed(rows, [...steps, { system: "New." }])).rows[0])).toEqual(["look"])
  })

  it("keeps the images that the old prompt showed", async () => {
    const old = { role: "system", content: [text("This screen:"), image(picture())] }
    const { rows } = await transformed([row("a", [old, ask])], [{ system: "New." }])
    expect(rows[0].messages[0].content).toMatchObject([text("New."), { type: "image" }])
  })
})

describe("rename-tool", () => {
  const step = (more) => [
    { "rename-tool": { from: ["crop", "magnify_*"], to: "zoom", arguments: { crop: "box", region: "box" }, ...more } },
  ]

  it("renames calls and schemas, keeps one schema, and follows the name into the prose", async () => {
    const tools = [
      schema("magnify_2"),
      { name: "crop", parameters: { properties: { crop: {}, level: {} }, required: ["crop"] } },
      schema("cropper"),
    ]
    const turn = says(
      { type: "reasoning", text: "I crop it with the crop tool, as `crop`. I will use crop." },
      call("crop", { crop: [1, 2, 3, 4], level: 2 }),
    )
    const { rows } = await transformed([row("a", [ask, turn, result(text("ok"))], { tools })], step())
    expect(rows[0].tools).toEqual([
      { name: "zoom", parameters: { properties: { box: {}, level: {} }, required: ["box"] } },
      schema("cropper"),
    ])
    expect(rows[0].messages[1].content[1]).toEqual(call("zoom", { box: [1, 2, 3, 4], level: 2 }))
    expect(rows[0].messages[1].content[0].text).toBe("I crop it with the zoom tool, as `zoom`. I will use zoom.")
  })

  it("leaves out a row whose call would lose its image, or a value", async () => {
    const shown = user(image(numberedPicture(1)), text("At /d/in.png"))
    const first = [
      says(call("crop", { path: "/d/in.png", crop: [1, 2, 3, 4] })),
      result(image(numberedPicture(2)), text("Saved /d/out.png")),
    ]
    const rows = [
      row("first", [shown, ...first, ...exchange("crop", { path: "/d/in.png", crop: [1, 2, 3, 4] })]),
      row("nested", [shown, ...first, ...exchange("crop", { path: "/d/out.png", crop: [1, 2, 3, 4] })]),
      row("unshown", [shown, ...exchange("crop", { path: "/d/plot.png", crop: [1, 2, 3, 4] })]),
      row("both", [shown, ...exchange("crop", { crop: [1, 2, 3, 4], region: [5, 6, 7, 8] })]),
    ]
    const done = await transformed(rows, step({ drop: "path" }))
    expect(done.rows.map(argumentsIn)).toEqual([[{ box: [1, 2, 3, 4] }, { box: [1, 2, 3, 4] }]])
    expect(done.reasons).toEqual({
      nested: "image-would-change",
      unshown: "image-would-change",
      both: "arguments-collide",
    })
  })
})

describe("tools", () => {
  const rows = [
    row("a", [ask, ...exchange("zoom", {})], { tools: ["exec", "zoom", "rotate"].map((name) => schema(name)) }),
    row("b", [ask, ...exchange("exec", {})]),
  ]

  it("keeps the used tools and those that are always listed, and warns without any", async () => {
    expect(names((await transformed(rows, [{ tools: { keep: "used", always: "rot*" } }])).rows[0])).toEqual([
      "zoom",
      "rotate",
    ])
    expect((await transformed(rows, [{ tools: { keep: "used" } }])).notes).toEqual([
      expect.stringContaining("add always"),
    ])
  })

  it.each([
    [
      "a JSON list in wrappers",
      `\uFEFF${JSON.stringify([{ type: "function", function: schema("zoom", { box: {} }) }])}`,
    ],
    ["YAML under tools", "tools:\r\n  - name: zoom\r\n    parameters: { type: object, properties: { box: {} } }\r\n"],
  ])("replaces the schemas with %s, and leaves out rows that call others", async (_, content) => {
    const done = await transformed(rows, [{ tools: { schemas: put(join(fresh(), "tools.json"), content) } }])
    expect([done.rows.map(({ tools }) => tools), done.reasons]).toEqual([
      [[schema("zoom", { box: {} })]],
      { b: "other-tool" },
    ])
  })
})

describe("answer", () => {
  const ending = (words) => ({
    plain: 1,
    messages: [ask, says({ type: "reasoning", text: "<answer>no</answer>" }, text(words))],
  })

  it.each([
    ["<answer>{answer}</answer>", "4 for $& 5", "<answer>4 for $& 5</answer>"],
    ["<answer>{answer}</answer>", "<answer>\n4\n</answer>", "<answer>4</answer>"],
    ["<answer>{answer}</answer>", "<answer><answer>4</answer></answer>", "<answer>4</answer>"],
    ["<answer>{answer}</answer>", "It is even. <FINAL_ANSWER>4", "It is even. <answer>4</answer>"],
    ["<answer>{answer}</answer>", "Not <answer>3</answer>: <answer>4</answer>", "Not 3: <answer>4</answer>"],
    ["<answer>{answer}</answer>", "<answer> 4</answer> in <answer> tags", "<answer>4</answer> in <answer> tags"],
    ["<answer>{answer}</answer>", "In <answer> tags: <answer>4 </answer>", "In <answer> tags: <answer>4</answer>"],
    [
      "<answer>{answer}</answer>",
      "<answer>4</answer>, in <answer> and </answer>",
      "<answer>4</answer>, in <answer> and </answer>",
    ],
    ["\\boxed{{answer}}", "So it is \\boxed{4}.", "So it is \\boxed{4}."],
    ["Answer: {answer}", "<answer>4</answer>", "Answer: 4"],
    ["\\boxed{{answer}}", "4", "\\boxed{4}"],
    ["{answer}", "<answer>4</answer>", "4"],
  ])("puts %s around %j, once", async (answer, given, expected) => {
    const { rows } = await transformed([ending(given)], [{ answer }, { answer }])
    expect([finalText(rows[0]), rows[0].messages[1].content[0].text]).toEqual([expected, "<answer>no</answer>"])
  })

  it("leaves out a row with no answer, or with a tag that it only speaks of", async () => {
    const rows = ["<answer></answer>", "I know no <answer> tags. It is 4.", "In '<answer>' tags: 4"].map(ending)
    const { reasons } = await transformed(rows, [{ answer: "<answer>{answer}</answer>" }])
    expect(reasons).toEqual({ 1: "no-answer", 2: "answer-unclear", 3: "answer-unclear" })
  })

  it("leaves a row that ends on a call", async () => {
    const { manifest } = await transformed(
      [{ plain: 1, messages: [ask, says(text("Now."), call("tap", {}))] }],
      [{ answer: "<a>{answer}</a>" }],
    )
    expect(manifest.steps[0].changed).toBe(0)
  })
})

describe("replace", () => {
  it.each([
    [{ find: "\\[a.b\\] (\\w+)", with: "$1", in: "user" }, ["one", "[a\nb] two"]],
    [{ find: "(?i)\\A\\[A.B\\] (?P<word>\\w+)\\Z", with: "\\g<word>\\1" }, ["oneone", "twotwo"]],
  ])("applies %j", async (replace, expected) => {
    const { rows } = await transformed(
      [{ plain: 1, messages: [user(text("[a\nb] one")), says(text("[a\nb] two"))] }],
      [{ replace }],
    )
    expect(rows[0].messages.map(({ content }) => content[0].text)).toEqual(expected)
  })
})

describe("mask-calls", () => {
  const rows = [
    row("a", [
      ask,
      says(call("a", {}), call("b", {})),
      result(text("ok")),
      result(text("Error: no")),
      ...exchange("b", {}, "no Error"),
    ]),
  ]
  const steps = [{ "mask-calls": { result: "^Error" } }]

  it("masks a turn if one of its parallel calls failed", async () => {
    const [{ messages }] = (await transformed(rows, steps)).rows
    expect(messages.filter(({ role }) => role === "assistant").map(({ loss }) => loss)).toEqual([false, true, true])
  })

  it("warns where the target cannot hold the mask, and names --per-step", async () => {
    const warnings = async (options) => (await transformed(rows, steps, options)).manifest.selection?.warnings
    expect(await warnings({ to: "llama-factory" })).toEqual([
      expect.stringMatching(/leaves out rows as masked-turn.* add --per-step/),
    ])
    expect(await warnings({ to: "verl" })).toBeUndefined()
    expect(await warnings({ to: "llama-factory", perStep: true })).toBeUndefined()
    expect(await warnings({ to: "ms-swift" })).toBeUndefined()
  })
})

it("drop-loops tells a loop from a retry", async () => {
  const [same, shown] = [
    exchange("z", { a: 1, b: 2 }),
    (number) => [says(call("z", {})), result(image(numberedPicture(number)))],
  ]
  const pair = [says(call("y", {}), call("z", {})), result(text("1")), result(text("2"))]
  const turns = {
    loop: [...same, ...exchange("z", { b: 2, a: 1 }), ...same],
    pairs: [...pair, ...pair, ...pair],
    still: [...shown(1), ...shown(1), ...shown(1)],
    retry: [...exchange("z", { a: 1, b: 2 }, "Error"), ...same, ...same],
    apart: [...same, ...same, ...exchange("y", {}), ...same],
    scrolling: [...shown(1), ...shown(2), ...shown(3)],
  }
  const { reasons } = await transformed(
    Object.entries(turns).map(([id, own]) => row(id, [ask, ...own])),
    [{ "drop-loops": { repeats: 3 } }],
  )
  expect(reasons).toEqual({ loop: "loop", pairs: "loop", still: "loop" })
})

describe("where", () => {
  const rows = [
    row("a", [user(image(numberedPicture(1)), text("A chart?")), ...exchange("zoom", {})], {
      domain: "Chart",
      extra: { score: 1 },
    }),
    row("b", [ask], { domain: "Table", extra: { score: 0.5 } }),
    row("c", [ask], { extra: { score: null } }),
  ]
  const changed = async (where) => {
    const done = await transformed(rows, [{ answer: "={answer}", where }])
    return [done.rows.filter((one) => finalText(one) !== "Done.").map(({ id }) => id.at(-1)), done.reasons]
  }

  it.each([
    'domain == "Chart" && source == "set" && id == "set/a"',
    '"zoom" in tools && calls == 1 && turns > 2',
    'images >= 1 && modality == "single_image" && kind == "trajectory"',
    'question.contains("chart") && licence == "unknown"',
    "tokens > loss_tokens + 20 && loss_tokens > 10",
    "has(extra.score) && extra.score == 1",
    "has(extra.score) && extra.score >= 0.7",
    "has(extra.score) && extra.score > 0 && calls > 0.5",
  ])("gives the step the rows for which %s", async (where) => expect(await changed(where)).toEqual([["a"], {}]))

  it("leaves out a row that lacks a value", async () => {
    expect(await changed("extra.score < 1")).toEqual([["b"], { c: "where-missing" }])
  })
})

it.each([
  [{ answer: "{answer}", where: "domian == 'Chart'" }, 'Did you mean "domain"?'],
  [{ answer: "{answer}", where: "domain = 'Chart'" }, "is not a valid expression"],
  [{ answer: "{answer}", where: "calls" }, "is not true or false"],
  [{ answer: "{answer}", where: "extra.scroe > 1" }, "needs a value that no row has"],
  [{ answer: "<answer></answer>" }, "must have {answer} in it"],
  [{ answer: { answer: null } }, "put it in quotes"],
  [{ replace: { find: "(", with: "" } }, "Invalid regular expression"],
  [{ replace: { find: "a", with: "", in: "human" } }, '"human" is not one of'],
  [{ "drop-loops": { repeats: 1 } }, "a whole number from 2"],
  [{ "rename-tool": { from: "a" } }, "needs to, arguments or drop"],
  [{ tools: {} }, "needs keep: used, or schemas"],
  [{ coordinates: { to: "percent" } }, "one of 0-1000, 0-1, pixels, model"],
  [{ coordinates: { to: "pixels", from: { zoom: "pixels" } } }, "Write TOOL.ARGUMENT"],
])("refuses %j", async (step, message) => {
  const { error } = await transformed([row("a", [ask])], [step])
  expect([error._tag, error.message]).toEqual(["UsageError", expect.stringContaining(message)])
})
