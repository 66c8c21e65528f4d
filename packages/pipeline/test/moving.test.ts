import sharp from "sharp"
import { beforeAll, describe, expect, it } from "vitest"
import { argumentsIn, call, image, result, says, schema, text, transformed, user } from "./steps-support.ts"

// Images are 2000 by 500. So on 0-1000 an x is halved and a y doubled, and HALVE halves both.
const BOX = [400, 100, 1200, 300]
const HALVE = { "max-pixels": 250_000 }
const toThousand = (from, more) => ({ coordinates: { to: "0-1000", from, ...more } })
const halving = (from, more) => ({ resize: { ...HALVE, from, ...more } })
const CALLS = { "act.*": "pixels" }

const blank = async (width, height) =>
  image(
    await sharp({ create: { width, height, channels: 3, background: "teal" } })
      .png()
      .toBuffer(),
  )
let wide
let tall
beforeAll(async () => {
  wide = await blank(2000, 500)
  tall = await blank(500, 2000)
})

const thinks = (words) => ({ type: "reasoning", text: words })
const asks = (question = "What is it?") => user(wide, text(question))
const rowOf = (messages, more) => ({ plain: 1, id: "a", messages, ...more })
const acting = (given, ...before) => rowOf([asks(), says(...before, call("act", given))])
const textsIn = ({ messages }) => messages.flatMap(({ content }) => content.flatMap((part) => part.text ?? []))

/** The row afterwards, or the reason for which it was left out. */
async function outcome(row, ...steps) {
  const { rows, reasons, rejects, error } = await transformed([row], steps)
  expect([error, rejects]).toEqual([undefined, []])
  return rows[0] ?? reasons.a
}

describe("calls", () => {
  it("moves each number along its own axis", async () => {
    const given = { x_range: [400, 1200], y_range: [100, 300] }
    expect(argumentsIn(await outcome(acting(given), toThousand(CALLS)))).toEqual([
      { x_range: [200, 600], y_range: [200, 600] },
    ])
    const centred = { center: [400, 100], width: 200, height: 50 }
    expect(argumentsIn(await outcome(acting(centred), toThousand(CALLS)))).toEqual([
      { center: [200, 200], width: 100, height: 100 },
    ])
  })

  it("scales a radius with its image, and has no radius on a scale whose axes differ", async () => {
    const row = acting({ center: [400, 100], radius: 50 })
    const from = { "act.center": "pixels" }
    expect(argumentsIn(await outcome(row, halving(from)))).toEqual([{ center: [200, 50], radius: 25 }])
    expect(await outcome(row, toThousand(from))).toBe("coordinates-stale")
    expect(argumentsIn(await outcome(row, toThousand({ ...from, "act.radius": "none" })))).toEqual([
      { center: [200, 200], radius: 50 },
    ])
  })

  it("does not let a * decide about an unclear list beside a box", async () => {
    const row = acting({ box: BOX, pattern: [40, 20] })
    expect(await outcome(row, toThousand(CALLS))).toBe("convention-unknown")
    const kept = await outcome(row, toThousand({ ...CALLS, "act.pattern": "none" }))
    expect(argumentsIn(kept)).toEqual([{ box: [200, 200, 600, 600], pattern: [40, 20] }])
  })

  it("scales a single number that from names", async () => {
    const after = await outcome(acting({ position: 100, level: 30 }), halving({ "act.position": "pixels" }))
    expect(argumentsIn(after)).toEqual([{ position: 50, level: 30 }])
  })

  it("does not let a * decide against the order in a name", async () => {
    const row = acting({ touch_yx: [100, 400] })
    expect(await outcome(row, toThousand(CALLS))).toBe("convention-unknown")
  })

  it("rewords the schemas of just the arguments that it moves", async () => {
    const inPixels = { type: "array", description: "In pixels." }
    const tools = [schema("act", { frame_region: inPixels, x_range: inPixels, box_size: inPixels })]
    const { properties } = (await outcome({ ...acting({}), tools }, toThousand())).tools[0].parameters
    expect(Object.values(properties).map(({ description }) => description)).toEqual([
      "On a 0-1000 scale.",
      "On a 0-1000 scale.",
      "In pixels.",
    ])
  })

  it("takes the image that the step names, where screenshots differ in size", async () => {
    const tap = says(call("act", { point: [400, 100] }))
    const row = rowOf([asks(), tap, result(tall), tap])
    const pointsWith = async (image) =>
      argumentsIn(await outcome(row, toThousand(CALLS, { image }))).map(({ point }) => point)
    expect(await outcome(row, toThousand(CALLS))).toBe("image-unknown")
    expect(await pointsWith("latest")).toEqual([
      [200, 200],
      [800, 50],
    ])
    expect(await pointsWith({ "a*": "first" })).toEqual([
      [200, 200],
      [200, 200],
    ])
  })
})

describe("reasoning", () => {
  const thought = async (words, ...more) => {
    const after = await outcome(acting({ box: BOX }, thinks(words)), toThousand(CALLS, ...more))
    return typeof after === "string" ? after : textsIn(after)[1]
  }

  it.each([
    ["Try [400, 100, 1200, 300].", "Try [200, 200, 600, 600]."],
    ["From (400,100) to (1200,300).", "From (200,200) to (600,600)."],
    ["Its top-left corner is (400, 100).", "Its top-left corner is (200, 200)."],
    ["So x1=400, y1=100.", "So x1=200, y1=200."],
  ])("follows the box in %j", async (before, after) => expect(await thought(before)).toBe(after))

  it.each([
    "Sales rose to 400 in 2019, and 100% is the limit.",
    "It costs 400,100 or [7, 8].",
    "The y axis spans [0, 100].",
    "Sales rose from 100 to 300 units.",
    "The bars read 21, 34, 55, 60.",
    "Jan=70, Feb=75, Mar=72, Apr=80.",
    "Let me crop the bar for 400 students.",
  ])("leaves %j as it is", async (words) => expect(await thought(words)).toBe(words))

  it.each([
    "The centre is x = (400 + 1200) / 2 = 800.",
    "Its middle is at y = 200.",
    "The button is near x = 452.5.",
    "That is an 800x200 patch.",
    "The curve passes (400, 100).",
    "It should be around (410, 105).",
    "Another box is [500, 120, 900, 280].",
  ])("leaves out a row that says %j", async (words) => {
    expect(await thought(words)).toBe("coordinates-stale")
    expect(await thought(words, { stale: "keep" })).toBe(words)
  })

  it("names each such row in a warning, kept or not, and never changes the judge's own boxes", async () => {
    const row = { ...acting({ box: BOX }, thinks("So x = 400.")), targets: { boxes: [BOX], box_scale: 1000 } }
    const left = await transformed([row], [toThousand(CALLS)])
    const kept = await transformed([row], [toThousand(CALLS, { stale: "keep" })])
    expect([...left.warnings, ...kept.warnings].map(({ id, code }) => `${id} ${code}`)).toEqual([
      "set/a step-left-out",
      "set/a coordinates-stale",
    ])
    expect(kept.rows[0].targets.boxes).toEqual([BOX])
  })

  it("minds nothing where no number changes", async () => {
    const row = acting({ point: [352, 452] }, thinks("So x = 352.5. Or the box [10, 20, 300, 400]."))
    expect(textsIn(await outcome(row, toThousand({ "act.point": "0-1000" })))).toEqual(textsIn(row))
  })
})

describe("questions, answers and targets", () => {
  const answering = (answer, question = "Locate the boat.") => rowOf([asks(question), says(text(answer))])
  const ANSWERS = { answer: "pixels" }

  it.each([
    ["[400, 100, 1200, 300]", "[200, 200, 600, 600]"],
    ["400, 100, 1200, 300", "200, 200, 600, 600"],
    ["<answer>(400, 100)</answer>", "<answer>(200, 200)</answer>"],
    ["<|box_start|>(400,100),(1200,300)<|box_end|>", "<|box_start|>(200,200),(600,600)<|box_end|>"],
    [
      '[{"bbox_2d": [400, 100, 1200, 300], "label": "2 boats"}]',
      '[{"bbox_2d": [200, 200, 600, 600], "label": "2 boats"}]',
    ],
    ["[\n  400,\n  100,\n  1200,\n  300\n]", "[\n  200,\n  200,\n  600,\n  600\n]"],
    ["[[400, 100], [800, 200], [1200, 300]]", "[[200, 200], [400, 400], [600, 600]]"],
    ["pyautogui.click(x=400, y=100)", "pyautogui.click(x=200, y=200)"],
    ['{"y": 100, "x": 400}', '{"y": 200, "x": 200}'],
    ["<point>400 100</point>", "<point>200 200</point>"],
    ["In JSON format: [400, 100, 1200, 300]", "In JSON format: [200, 200, 600, 600]"],
    ["The kitchen scale is [400, 100, 1200, 300].", "The kitchen scale is [200, 200, 600, 600]."],
    ["[400, 100, 1200, 300, 0.98]", "[200, 200, 600, 600, 0.98]"],
    ["[-2 100 1200 300]", "[-1 200 600 600]"],
    [
      '{"id": 1, "center_x": 400, "center_y": 100, "score": 9}',
      '{"id": 1, "center_x": 200, "center_y": 200, "score": 9}',
    ],
    ["long_press(400, 100, duration=2)", "long_press(200, 200, duration=2)"],
    ["坐标是（400，100，1200，300）。", "坐标是（200，200，600，600）。"],
    ["[400, 100, 1200, 100, 1200, 300]", "[200, 200, 600, 200, 600, 600]"],
  ])("converts %j where from states its convention, and leaves it out otherwise", async (before, after) => {
    expect(textsIn(await outcome(answering(before), toThousand(ANSWERS)))[1]).toBe(after)
    expect(await outcome(answering(before), toThousand())).toBe("convention-unknown")
    expect(await outcome(answering(before), halving())).toBe("convention-unknown")
    expect(textsIn(await outcome(answering(before), halving({ answer: "none" })))[1]).toBe(before)
  })

  it.each([
    "It rose from 1,200 to 1,500 in (2019, 2020).",
    "The vertex is the point (3, 4).",
    "The range is [20, 80].",
    '<div style=\'color: rgba(20, 30, 40, 50)\'><rect x="20" y="30"/></div>',
  ])("takes %j for no coordinates", async (words) => {
    expect(textsIn(await outcome(answering(words, "Describe it."), halving()))[1]).toBe(words)
  })

  it.each([
    ["List the four sales figures.", "[120, 135, 150, 180]", "coordinates-stale"],
    ["What is the vertex?", "(2, 3)", "coordinates-stale"],
    ["Locate the boat.", "[0.1, 0.2, 0.6, 0.9]", "outside-image"],
    ["Locate the boat.", "[190, 80, 600, 880]", "outside-image"],
    ["Locate the boat.", "In pixel coordinates, it is [400, 100, 1200, 300].", "coordinates-stale"],
  ])("does not convert %j %j, whatever from says", async (question, answer, reason) => {
    expect(await outcome(answering(answer, question), toThousand(ANSWERS))).toBe(reason)
  })

  it("asks which image a click means, once a tool has shown another screen", async () => {
    const row = rowOf([asks(), says(call("look", {})), result(tall), says(text("click(x=400, y=100)"))])
    expect(await outcome(row, toThousand(ANSWERS))).toBe("image-unknown")
    expect(textsIn(await outcome(row, toThousand(ANSWERS, { image: "latest" })))[1]).toBe("click(x=800, y=50)")
  })

  it("moves a rollout's own reference, which as-tasks then takes", async () => {
    const row = { ...answering("[410, 90, 1190, 310]"), extra: { reward_model: { ground_truth: BOX } } }
    expect((await outcome(row, halving(ANSWERS), { "as-tasks": null }, toThousand())).targets.answer).toBe(
      "[200,200,600,600]",
    )
  })

  it("converts a question's box, but not its example, and rewords the scale that it asks for", async () => {
    const question = (box, scale) =>
      `What is beside [${box}]? Give its coordinates ${scale}. For example, [10, 20, 100, 200].`
    const after = await outcome(
      answering("A gull.", question(BOX, "in pixels")),
      toThousand({ question: "pixels", ...ANSWERS }),
    )
    expect(textsIn(after)[0]).toBe(question([200, 200, 600, 600], "on a 0-1000 scale"))
  })

  it("converts once, through a resize and into a task's target", async () => {
    const steps = [halving(ANSWERS), toThousand(), toThousand(ANSWERS), { "as-tasks": null }, toThousand(ANSWERS)]
    expect((await outcome(answering(`[${BOX}]`), ...steps)).targets.answer).toBe("[200,200,600,600]")
  })

  it("follows a resize into what a task's reward reads", async () => {
    const task = rowOf([asks("Locate the boat.")], {
      targets: { answer: `[${BOX}]`, extra: { bbox: BOX, years: [2019, 2020] } },
    })
    expect(await outcome(task, halving(ANSWERS))).toBe("convention-unknown")
    const { targets } = await outcome(task, halving({ ...ANSWERS, "extra.bbox": "pixels" }))
    expect(targets).toMatchObject({
      answer: "[200,50,600,150]",
      extra: { bbox: [200, 50, 600, 150], years: [2019, 2020] },
    })
  })
})

describe("results, code and prompts", () => {
  const then = (given, words) => rowOf([asks(), says(call("act", given)), result(text(words)), says(text("A boat."))])

  it("follows a box into its result, and leaves out a result with boxes of its own", async () => {
    expect(textsIn(await outcome(then({ box: BOX }, `Cropped [${BOX}].`), halving(CALLS)))[1]).toBe(
      "Cropped [200,50,600,150].",
    )
    expect(await outcome(then({ box: BOX }, "Cropped x from 400 to 1200."), halving(CALLS))).toBe("coordinates-stale")
    const found = then({ query: "boat" }, `{"bbox": [${BOX}]}`)
    expect(await outcome(found, halving())).toBe("coordinates-stale")
    expect(textsIn(await outcome(found, halving({ result: "pixels" })))[1]).toBe('{"bbox": [200,50,600,150]}')
  })

  it.each([
    ["img.crop((400, 100, 1200, 300))", "img.crop((200, 50, 600, 150))"],
    ["part = img[100:300, 400:1200]", "part = img[50:150, 200:600]"],
    ["left = 400\ntop = 100", "left = 200\ntop = 50"],
  ])("a resize leaves out the code %j, or converts it", async (before, after) => {
    const row = then({ code: before }, "ok")
    expect(await outcome(row, halving())).toBe("coordinates-stale")
    expect(argumentsIn(await outcome(row, halving({ "act.code": "pixels" })))).toEqual([{ code: after }])
    expect(argumentsIn(await outcome(row, toThousand()))).toEqual([{ code: before }])
  })

  it.each(["b = (400, 100, 1200, 300)\nimg.crop(b)", "img.crop((400, 100, img.width, 300))", "img[100:300, :]"])(
    "a resize never keeps old pixels in %j",
    async (code) => {
      expect(await outcome(then({ code }, "ok"), halving())).toBe("coordinates-stale")
      const declared = await outcome(then({ code }, "ok"), halving({ "act.code": "pixels" }))
      expect(JSON.stringify(declared)).not.toMatch(/\b300\b/)
    },
  )

  it("keeps a detector's boxes where its schema has them on a scale that stays", async () => {
    const tools = [schema("act", {}, { description: "Gives boxes on a 0-1000 scale." })]
    const row = { ...then({ query: "boat" }, '{"bboxes": [[138, 127, 150, 867]]}'), tools }
    row.messages.at(-1).content.unshift(thinks("The box [138, 127, 150, 867] is 740 tall."))
    row.messages.splice(-1, 0, says(call("act", { code: "bbox = [138, 127, 150, 867]" })), result(text("740")))
    for (const step of [toThousand(), halving()]) expect(textsIn(await outcome(row, step))).toEqual(textsIn(row))
    expect(await outcome(row, { coordinates: { to: "pixels" } })).toBe("coordinates-stale")
  })

  it("keeps code that only has data", async () => {
    const row = then({ code: "print(sum([70, 75, 80, 90]))" }, "[70, 75, 80, 90]")
    expect(argumentsIn(await outcome(row, halving()))).toEqual(argumentsIn(row))
  })

  const prompted = (prompt) => rowOf([{ role: "system", content: [text(prompt)] }, asks(), says(text("A boat."))])

  it("rewords a system prompt's scale", async () => {
    const row = prompted("Be brief.\n- All tools use `0-1000 relative` coordinates. Rate it from 0 to 1.")
    const after = await outcome(row, { coordinates: { to: "pixels" } })
    expect(textsIn(after)[0]).toBe("Be brief.\n- All tools use coordinates in pixels. Rate it from 0 to 1.")
  })

  it.each([
    ["Coordinates are in pixels, not normalized to 0-1000.", toThousand()],
    ["The screen is 2000x500.", halving()],
    ['{"display_width_px": 2000, "display_height_px": 500}', halving()],
  ])("leaves out a row whose prompt still says %j, unless a later step replaces it", async (prompt, step) => {
    expect(await outcome(prompted(prompt), step)).toBe("coordinates-stale")
    expect(textsIn(await outcome(prompted(prompt), step, { system: "New." }))[0]).toBe("New.")
  })
})
