import * as fc from "effect/FastCheck"
import { describe, expect, it } from "vitest"
import { TARGET } from "../src/onesearch/join.ts"
import { EXPORTERS } from "../src/registry/exporters.ts"
import { block, exported, trajectory } from "./support/rows.ts"
import { SEEN_BY } from "./support/trainers.ts"

const RUNS = { seed: 20_260_105, numRuns: 120 }

const WORDS = [
  "gate",
  "/mnt/data/input_0.png",
  '"quoted"',
  "back\\slash",
  "图表📈",
  "$&",
  "a\nb",
  "<b>",
  "<video>",
  "<audio>",
]
const phrase = (...more) =>
  fc.array(fc.constantFrom(...WORDS, ...more), { minLength: 1, maxLength: 4 }).map((words) => words.join(" "))

const IMAGE = Symbol("image")
const input = fc.array(fc.oneof(phrase(), fc.constant(IMAGE)), { minLength: 1, maxLength: 3 })
const written = phrase("<image>")
const given = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({ text: phrase("<image>", "</tool_call>"), at: fc.array(fc.integer(), { maxLength: 2 }) }),
  },
  { weight: 1, arbitrary: written.map((text) => `not JSON ${text}`) },
)
const prose = { reasoning: fc.option(phrase("<image>", "<tool_call>")), text: fc.option(written) }
const step = fc.record({
  ...prose,
  calls: fc.array(fc.record({ given, result: input }), { minLength: 1, maxLength: 3 }),
})
const round = fc.record({
  question: input,
  steps: fc.array(step, { maxLength: 3 }),
  answer: fc.record({ ...prose, text: written }),
})
const episodes = fc.array(round, { minLength: 1, maxLength: 2 })

/** An episode as a source's turns, and as the text that a model must be trained on, up to each assistant turn. */
function staged(rounds, dialect) {
  const [messages, images, steps] = [[], [], []]
  let wanted = ""
  let calls = 0
  const add = (role, content) => messages.push({ role, content })
  const shown = (pieces) => {
    const paths = pieces.map((piece) =>
      piece === IMAGE ? `«${images[images.push(`${images.length}.png`) - 1]}»` : piece,
    )
    return [pieces.map((piece) => (piece === IMAGE ? "<image>" : piece)).join(""), paths.join("")]
  }
  const said = ({ reasoning, text }) =>
    `${reasoning === null ? "" : `<think>\n${reasoning}\n</think>\n\n`}${text ?? ""}`
  for (const { question, steps: own, answer } of rounds) {
    const [tagged, seen] = shown(question)
    add("user", tagged)
    wanted += `<|user|>${seen}`
    for (const one of own) {
      const jsons = one.calls.map((call) => JSON.stringify({ name: `t${calls++}`, arguments: call.given }))
      if (dialect === "sharegpt") add("function_call", said(one) + jsons.map(block).join("\n"))
      else {
        if (said(one) !== "") add("assistant", said(one))
        for (const json of jsons) add("tool_call", json)
      }
      wanted += `<|assistant|>${said(one)}${jsons.map(block).join("\n")}`
      steps.push(wanted)
      const results = one.calls.map(({ result }) => shown(result))
      if (dialect === "sharegpt")
        add("observation", results.map(([text]) => text).join("\n</tool_response>\n<tool_response>\n"))
      else for (const [text] of results) add("tool_response", text)
      wanted += `<|user|>${results.map(([, text]) => `<tool_response>\n${text}\n</tool_response>`).join("\n")}`
    }
    add("assistant", said(answer))
    wanted += `<|assistant|>${said(answer)}`
    steps.push(wanted)
  }
  return { row: trajectory(dialect, { messages, images }), steps }
}

/** The documented respelling, and the line breaks around the tags, are the only differences allowed. */
const loosely = (text) =>
  text.replace(/<(image|video|audio|tool_call) >/g, "<$1>").replace(/\n*(<\/?(?:think|tool_call)>)\n*/g, "$1")

const sources = fc.constantFrom("ms-swift", "sharegpt")

describe("reasoning, calls and images survive in order", () => {
  it.each([
    ...Object.keys(SEEN_BY).map((name) => [name, {}]),
    ...["ms-swift", "llama-factory", "trl", "verl"].map((name) => [name, { media: "embed" }]),
  ])("in %s %j", (name, settings) =>
    fc.assert(
      fc.asyncProperty(episodes, sources, async (rounds, dialect) => {
        const { row, steps } = staged(rounds, dialect)
        const { records, raw } = await exported(name, row, settings)
        expect(records.map((record) => loosely(SEEN_BY[name](record, raw[0])))).toEqual([loosely(steps.at(-1))])
      }),
      RUNS,
    ),
  )

  it.each(["ms-swift", "llama-factory", "trl", "openai"])("in each step of %s", (name) =>
    fc.assert(
      fc.asyncProperty(episodes, sources, async (rounds, dialect) => {
        const { row, steps } = staged(rounds, dialect)
        const { records } = await exported(name, row, { perStep: true })
        expect(records.map((record) => loosely(SEEN_BY[name](record)))).toEqual(steps.map(loosely))
      }),
      RUNS,
    ),
  )

  it.each(["ms-swift", "llama-factory"])("when an export to %s is read again", (name) =>
    fc.assert(
      fc.asyncProperty(episodes, async (rounds) => {
        // Arguments that are a string are quoted once more for ms-swift, each time.
        fc.pre(name !== "ms-swift" || !JSON.stringify(rounds).includes("not JSON"))
        const first = await exported(name, staged(rounds, "ms-swift").row)
        const again = await exported(name, trajectory(name === "ms-swift" ? name : "sharegpt", first.lines[0]))
        expect({ ...again.record, id: "" }).toEqual({ ...first.record, id: "" })
      }),
      RUNS,
    ),
  )
})

describe("judge-only targets", () => {
  const PROMPTS = {
    "ms-swift": ({ messages, tools, images, videos }) => ({ messages, tools, images, videos }),
    trl: ({ prompt, images }) => ({ prompt, images }),
    verl: ({ prompt, images, videos }) => ({ prompt, images, videos }),
    rllm: ({ prompt, question, images, video_grid }) => ({ prompt, question, images, video_grid }),
    webdataset: ({ json }) => json,
  }
  const KEEP_NO_TASKS = ["llama-factory", "openai"]

  const tasks = fc.record({
    modality: fc.constantFrom("single_image", "multi_image", "video"),
    question: phrase("<image>"),
    secret: phrase().map((text) => `SECRET ${text}`),
    frames: fc.constantFrom("all", "targets", "none"),
    count: fc.integer({ min: 2, max: 6 }),
    chosen: fc.nat(),
  })

  function taskRow({ modality, question, secret, frames, count, chosen }) {
    const paths = Array.from({ length: modality === "single_image" ? 1 : count }, (_, at) => `media/t/frame_${at}.png`)
    const media = {
      single_image: { images: paths },
      multi_image: { images: paths, image_frame_indices: [...paths.keys()] },
      video: { video_grid: { video_url: "media/t/grid.mp4", frame_urls: paths } },
    }[modality]
    const grounding =
      modality === "single_image"
        ? { gt_bboxes: [[1, 2, 3, 987]] }
        : { grounding_annotations: [{ frame_index: chosen % count, object_description: secret }] }
    const target = { id: "t", claim_facts: [secret], ...grounding }
    const row = trajectory("onesearch", { id: "t", question, answer: secret, modality, ...media, [TARGET]: target })
    const stored = (item) =>
      item.kind !== "frame" || frames === "all" || (frames === "targets" && item.frame_index === chosen % count)
    return { row: { ...row, media: row.media.filter(stored) }, paths, targetPath: paths[chosen % paths.length] }
  }

  it("are checked here for every trainer", () => {
    const trainers = EXPORTERS.filter((target) => !target.layout && !["canonical", "plain"].includes(target.name)).map(
      ({ name }) => name,
    )
    expect([...Object.keys(PROMPTS), ...KEEP_NO_TASKS].sort()).toEqual(trainers.sort())
  })

  it.each(Object.keys(PROMPTS))("reach the judge and never the prompt of %s", (name) =>
    fc.assert(
      fc.asyncProperty(tasks, async (task) => {
        fc.pre((name !== "rllm" || task.frames === "all") && (name !== "trl" || task.modality !== "video"))
        const { row, paths, targetPath } = taskRow(task)
        const { records, lines } = await exported(name, row, { frames: task.frames })
        const prompt = JSON.stringify(records.map(PROMPTS[name]))
        expect(prompt).not.toMatch(/SECRET|[[,]987/)
        expect(lines[0]).toContain(JSON.stringify(task.secret))
        const shown = prompt.match(/media\/t\/frame_\d\.png/g) ?? []
        const isVideo = task.modality === "video"
        const listsFrames = task.frames === "all" && ["rllm", "webdataset"].includes(name)
        expect(shown).toEqual(!isVideo || listsFrames ? paths : [])
        expect(prompt.includes("media/t/grid.mp4")).toBe(isVideo)
        expect(lines[0].includes(targetPath)).toBe(!isVideo || task.frames !== "none")
      }),
      RUNS,
    ),
  )

  it.each(KEEP_NO_TASKS)("are filtered with their task from %s", async (name) => {
    const { row } = taskRow(fc.sample(tasks, RUNS)[0])
    expect((await exported(name, row)).placed).toEqual({ filtered: "rl-task" })
  })
})
