import { describe, expect, it } from "vitest"
import { TARGET } from "../src/onesearch/join.ts"
import { exporterNamed } from "../src/registry/exporters.ts"
import { block, call, exported, IMAGES_TASK, trajectory, turns, VIDEO_TASK } from "./support/rows.ts"

const [ASK, ANSWER, CALL, RESULT] = [
  ["user", "Gate?"],
  ["assistant", "B7"],
  ["tool_call", call()],
  ["tool_response", "ok"],
]
const rowWith = (more, ...pairs) => trajectory("ms-swift", { messages: turns(...pairs), ...more })
const row = (...pairs) => rowWith({}, ...pairs)
const calling = (given) => row(ASK, ["tool_call", call("zoom", given)])
const typedCall = (id) => ({ id, function: { name: id, arguments: "{}" } })
const refusal = (...given) =>
  exported(...given).then(
    () => undefined,
    (cause) => cause.problem,
  )

const TAGGED = ["ms-swift", "llama-factory", "verl"]
const CHAT = [...TAGGED, "trl", "openai"]

describe("literal tags", () => {
  const page = row(ASK, ["assistant", '<video></video><audio><video src="a.mp4"><image>'])

  it.each(TAGGED)("are respelled and counted for %s, or reject the row", async (name) => {
    const { lines, changes } = await exported(name, page)
    expect(lines[0]).toContain(JSON.stringify('<video ></video><audio ><video src="a.mp4"><image >'))
    expect(changes).toEqual(["tag-respelled"])
    expect(await refusal(name, page, { literalTags: "reject" })).toMatchObject({
      code: "export-impossible",
      message: expect.stringContaining("literal <video> in an assistant turn"),
    })
  })

  it.each(["trl", "openai"])("stay as they are for %s, which has typed parts", async (name) => {
    const { lines, changes } = await exported(name, page, { literalTags: "reject" })
    expect(lines[0]).toContain("<video></video><audio>")
    expect(changes).toEqual([])
  })

  it("are found where they span two parts", async () => {
    const split = row(ASK, ["assistant", ["<vid", "eo>"].map((text) => ({ type: "text", text }))])
    expect((await exported("ms-swift", split)).record.messages[1].content).toBe("<video >")
  })

  it("are found behind JSON escapes and in tool schemas, since ms-swift parses those first", async () => {
    const given = String.raw`{"a": "\u003cimage\u003e", "b": "\\u003cimage>"}`
    const tools = '[{"name": "zoom", "description": "<image>"}]'
    const { record } = await exported("ms-swift", rowWith({ tools }, ASK, ["tool_call", call("zoom", given)]))
    expect(JSON.parse(record.messages[1].content).arguments).toEqual({ a: "<image >", b: String.raw`\u003cimage>` })
    expect(record.tools).toContain("<image >")
  })

  it("include <img> for ms-swift, where it would be taken for an image", async () => {
    const answer = ["assistant", "<img>a.png</img>"]
    const answerOf = async (given) => (await exported("ms-swift", given)).record.messages[1].content
    expect(await answerOf(row(ASK, answer))).toBe("<img >a.png</img>")
    expect(await answerOf(rowWith({ images: ["a"] }, ["user", "<image>"], answer))).toBe(answer[1])
  })

  it("leave LLaMA-Factory's arguments unchanged", async () => {
    const { record, changes } = await exported("llama-factory", calling('{"html": "<video></tool_call>"}'))
    expect(record.conversations[1].value).toBe(
      block(call("zoom", String.raw`{"html": "\u003cvideo>\u003c/tool_call>"}`)),
    )
    expect(changes).toEqual([])
  })
})

describe("what a trainer cannot hold is counted", () => {
  const outOfOrder = row(
    ASK,
    ["assistant", null, { tool_calls: ["p", "q"].map(typedCall) }],
    ["tool", "for q", { tool_call_id: "q" }],
    ["tool", "for p", { tool_call_id: "p" }],
    ANSWER,
  )
  const masked = row(ASK, ["assistant", "Wrong.", { loss: false }], ASK, ANSWER)
  const twoCalls = ["function_call", `[${call()}, ${call()}]`]

  it.each([
    ["results-reordered", CHAT, outOfOrder],
    ["text-moved", CHAT, row(ASK, ["function_call", `${block(call())}\nThere.`])],
    ["keys-dropped", CHAT, rowWith({ score: 1 }, ASK, ANSWER)],
    ["turns-merged", ["ms-swift", "llama-factory"], row(ASK, CALL, RESULT, ASK, ANSWER)],
    ["last-result-dropped", ["llama-factory", "openai"], row(ASK, CALL, RESULT)],
    ["tools-in-system", ["verl", "trl"], rowWith({ tools: [{ name: "zoom" }] }, ASK, ANSWER)],
    [
      "tools-already-listed",
      CHAT,
      rowWith({ tools: [{ name: "zoom" }], system: '<tools>{"name": "zoom"}</tools>' }, ASK, ANSWER),
    ],
    ["arguments-quoted", ["ms-swift"], calling('"crop it"')],
    ["react-keywords", ["ms-swift"], row(ASK, ["assistant", "Action: a\nAction Input: b"], CALL)],
    ["result-shared", ["openai"], row(ASK, twoCalls, ["observation", "both"], ANSWER)],
    ["openai-limit", ["openai"], row(ASK, ["tool_call", call("zoom.in")])],
    ["number-padded", ["trl"], calling('{"x": 0.3}')],
    ["number-inexact", ["trl"], calling('{"x": 0.1234567890123456789}')],
  ])("%s", async (code, names, given) => {
    for (const name of CHAT)
      expect([name, (await exported(name, given)).changes]).toEqual([name, names.includes(name) ? [code] : []])
  })

  it.each(CHAT)("%s gets results in the order of their calls", async (name) => {
    expect((await exported(name, outOfOrder)).lines[0].match(/for [pq]/g)).toEqual(["for p", "for q"])
  })

  it.each(CHAT)("%s says whether the trainer compresses an embedded JPEG again", async (name) => {
    const photo = trajectory(
      "ms-swift",
      { messages: turns(["user", "<image>"], ANSWER), images: ["a"] },
      { mime: "image/jpeg" },
    )
    const maps = ["ms-swift", "llama-factory"].includes(name)
    expect((await exported(name, photo, { media: "embed" })).changes).toEqual(maps ? ["jpeg-recompressed"] : [])
    expect((await exported(name, photo, { media: "files" })).changes).toEqual([])
  })

  it("a masked turn stays masked, or gets no step", async () => {
    expect((await exported("ms-swift", masked)).record.messages[1].loss).toBe(false)
    expect((await exported("openai", masked)).record.messages[1].weight).toBe(0)
    for (const name of ["trl", "verl"])
      expect((await exported(name, masked)).record.messages.map(({ loss }) => loss)).toEqual([
        undefined,
        false,
        undefined,
        undefined,
      ])
    expect((await exported("llama-factory", masked)).placed).toEqual({
      filtered: "masked-turn",
      remedy: expect.stringContaining("--per-step"),
    })
    expect((await exported("llama-factory", masked, { perStep: true })).records).toMatchObject([{ step: 1 }])
    const { records, changes } = await exported("trl", masked, { perStep: true })
    expect(records).toMatchObject([{ id: "src/1", step: 1, completion: [{ content: [{ text: "B7" }] }] }])
    expect(changes).toEqual([])
  })

  it("ms-swift masks all of a turn's calls with the first, and never trains a masked one", async () => {
    const calls = (...losses) => row(ASK, ...losses.map((loss) => ["tool_call", call(), { loss }]))
    expect((await exported("ms-swift", calls(false, true))).changes).toEqual(["calls-masked-together"])
    expect((await refusal("ms-swift", calls(true, false))).message).toContain("would train on both")
  })

  it.each(["ms-swift", "verl"])("each step trains on its last turn alone in %s", async (name) => {
    const { records } = await exported(name, row(ASK, CALL, RESULT, ANSWER), { perStep: true })
    expect(records.map(({ messages }) => messages.map(({ loss }) => loss ?? null))).toEqual([
      [null, null],
      [null, false, null, null],
    ])
  })
})

describe("what a trainer cannot hold at all is refused", () => {
  const drawn = rowWith({ images: ["a"] }, ASK, ["assistant", "<image>"])
  const filmed = (videos) => rowWith({ videos }, ["user", "<video>".repeat(videos.length)], ANSWER)
  const sized = (given, ...sizes) => ({ ...given, media: given.media.map((item, at) => ({ ...item, ...sizes[at] })) })
  const thin = sized(rowWith({ images: ["a"] }, ["user", "<image>"], ANSWER), { width: 402, height: 2 })
  const uneven = sized(filmed([["0.png", "1.png"]]), { width: 640, height: 360 }, { width: 360, height: 640 })
  const atRates = filmed([1, 2].map((rate) => ({ video: ["0.png", "1.png"], sample_fps: rate })))

  it.each([
    ...["ms-swift", "verl", "trl"].map((name) => [name, thin, {}, "thinner than 200 to 1"]),
    ...["ms-swift", "llama-factory"].flatMap((name) => [
      [name, uneven, {}, "differ in size"],
      [name, atRates, {}, "different rates"],
    ]),
    ["ms-swift", sized(filmed(["v.mp4"]), { frame_count: 1 }), {}, "has one frame"],
    ["trl", drawn, {}, "media in an assistant turn"],
    ["openai", drawn, {}, "media in an assistant turn"],
    ["verl", drawn, {}, "media in an assistant turn"],
    ["llama-factory", rowWith({ images: ["a"], system: "<image>" }, ASK, ANSWER), {}, "media in the system prompt"],
    ["ms-swift", filmed(["v.mp4"]), { media: "embed" }, "Use --media files"],
    ["ms-swift", filmed(["v.mp4", ["0.png"]]), {}, "one video as a file and another as a list"],
    ["trl", rowWith({ objects: { bbox: [[1, 2]] } }, ASK, ["assistant", "<bbox>"]), {}, '"objects"'],
    ["trl", calling('{"x": 18446744073709551616}'), {}, "more than 64 bits"],
    ["ms-swift", row(ASK, ["assistant", "No.", { loss: false }]), { perStep: true }, "no step"],
    ["trl", row(...Array(501).fill([ASK, ANSWER]).flat()), { perStep: true }, "--per-step take 500"],
    ["rllm", rowWith({ images: ["a"] }, ["user", "<image>"]), {}, "no answer"],
    ["rllm", rowWith({ videos: ["v.mp4"], solution: "B7" }, ["user", "<video>"]), {}, "without its frames"],
  ])("%s (%#)", async (name, given, settings, message) => {
    expect((await refusal(name, given, settings))?.message).toContain(message)
  })

  it.each([
    ["trl", filmed(["v.mp4"]), "video"],
    ["openai", filmed([["0.png"]]), "video"],
    ["verl", filmed(["v.mp4"]), "video"],
    ...["trl", "verl", "llama-factory"].map((name) => [
      name,
      row(ASK, ["assistant", "No.", { loss: false }]),
      "all-masked",
    ]),
    ["rllm", row(ASK, ANSWER), "trajectory"],
    ["rllm", rowWith({ solution: "B7" }, ASK), "no-media"],
  ])("or filtered: %s (%#)", async (name, given, filtered) => {
    expect((await exported(name, given)).placed.filtered).toBe(filtered)
  })
})

describe("arguments", () => {
  const given = '{"b": 1.0, "a": 9007199254740993, "path": "/mnt/data/a.png"}'

  it.each(CHAT)("reach %s as they were written", async (name) => {
    const [line] = (await exported(name, calling(given))).lines
    expect(line).toContain(name === "trl" ? given : JSON.stringify(given).slice(1, -1))
  })

  it("are padded for TRL only where `datasets` would misread them", async () => {
    const [line] = (await exported("trl", calling('{"a": [0.3, -0.35, 47.5, 3e-1], "b": "0.3"}'))).lines
    expect(line).toContain('{"a": [0.30, -0.350000, 47.5, 0.30], "b": "0.3"}')
  })
})

describe("tool schemas", () => {
  const tools = String.raw`[{"name":"zoom","description":"\u56fe: a, b","parameters":{"max":1.0}}]`
  const wrapped =
    '{"type": "function", "function": {"name": "zoom", "description": "图: a, b", "parameters": {"max": 1.0}}}'

  it("end TRL's system prompt, as a chat template prints them", async () => {
    const { record } = await exported("trl", rowWith({ tools, system: "Solve." }, ASK, ANSWER))
    const [{ text }] = record.messages[0].content
    expect(text).toMatch(/^Solve\.\n\n# Tools\n\n/)
    expect(text).toContain(`<tools>\n${wrapped}\n</tools>`)
  })

  it.each(["ms-swift", "llama-factory"])("are wrapped for %s, whatever their source wrote", async (name) => {
    for (const given of [tools, `[${wrapped}]`])
      expect(JSON.parse((await exported(name, rowWith({ tools: given }, ASK, ANSWER))).record.tools)).toEqual([
        JSON.parse(wrapped),
      ])
  })

  it("are a wrapped list for OpenAI", async () => {
    expect((await exported("openai", rowWith({ tools }, ASK, ANSWER))).record.tools).toEqual([JSON.parse(wrapped)])
  })
})

describe("videos", () => {
  const listed = rowWith({ videos: [{ video: ["0.png", "1.png"], sample_fps: 0.5 }] }, ["user", "<video>"], ANSWER)
  const task = trajectory("onesearch", {
    ...VIDEO_TASK,
    [TARGET]: { id: "v1", claim_facts: ["A fact."], grounding_annotations: [{ frame_index: 2 }] },
  })
  const { video_url: file, frame_urls: frames } = VIDEO_TASK.video_grid

  it("keep the rate of a list of frames", async () => {
    const asked = { ...listed, kind: "task", messages: listed.messages.slice(0, 1) }
    expect((await exported("verl", asked)).record.videos).toEqual([{ video: ["0.png", "1.png"], sample_fps: 0.5 }])
    for (const name of ["ms-swift", "llama-factory"]) {
      expect(await exported(name, listed)).toMatchObject({
        placed: [{ table: "sft-frames", frameRate: 0.5 }],
        record: { videos: [["0.png", "1.png"]], video_fps: [0.5] },
        changes: [],
      })
    }
  })

  it("give verl the file, with the frames and the targets beside the prompt", async () => {
    expect((await exported("verl", task)).record).toMatchObject({
      prompt: [{ role: "user", content: "<video>Which gate opens?" }],
      videos: [{ video: file }],
      reward_model: { ground_truth: "B7" },
      extra_info: {
        facts: ["A fact."],
        target_frames: [{ frame_index: 2, path: frames[2] }],
        video_frames: frames,
        video_frames_fps: 1,
      },
    })
  })

  it("give verl a limit on frames in the record, with a minimum that is below it", async () => {
    const { record } = await exported("verl", task, { limits: { maxFramePixels: 32 * 1024 } })
    expect(record.videos).toEqual([{ video: file, min_pixels: 30 * 1024, max_pixels: 32 * 1024 }])
  })

  it("give verl the frames when media is embedded", async () => {
    const [video] = (await exported("verl", task, { media: "embed" })).record.videos
    expect(video.video.map(({ bytes }) => atob(bytes))).toEqual(frames)
    expect(video.sample_fps).toBe(1)
  })

  it("show no frame of a row that was stored with only some", async () => {
    const stored = { ...task, media: [task.media[0], task.media[3]], spelling: ["frames:some"] }
    expect((await exported("verl", stored)).record.extra_info.video_frames).toBeNull()
    expect((await exported("webdataset", stored)).record.json.media).toMatchObject([{ kind: "video" }])
    expect((await refusal("rllm", stored)).message).toContain("needs them all")
  })
})

describe("RL tasks", () => {
  it("keep the data_source that chooses verl's scorer", async () => {
    const task = trajectory("verl", { prompt: turns(ASK), data_source: "gates", reward_model: { ground_truth: "B7" } })
    expect((await exported("verl", task)).record.data_source).toBe("gates")
  })

  it("take rllm's identity from the original paths, and the order of train.jsonl", async () => {
    const positions = [
      { file: "data/video.jsonl", row: 1 },
      { file: "train.jsonl", row: 9 },
    ]
    const { placed, records } = await exported(
      "rllm",
      trajectory("onesearch", VIDEO_TASK),
      { mediaPrefix: "/mnt/x/" },
      positions,
    )
    expect(placed.map(({ file, order }) => [file, order])).toEqual([
      ["train.parquet", 9],
      ["train_verl.parquet", 9],
    ])
    expect(records[0]).toMatchObject({
      id: "v1",
      video_grid: { video_url: "/mnt/x/media/v1/grid.mp4" },
      evgr_media_identity: ["grid.mp4", "v1/frame_000.png", "v1/frame_001.png", "v1/frame_002.png"],
    })
    expect(records[1].extra_info).toEqual(records[0])
    expect((await exported("rllm", trajectory("onesearch", IMAGES_TASK))).record.image_frame_indices).toEqual([4, 33])
  })
})

it("webdataset keys have no dot, and differ where ids do", async () => {
  const keyOf = async (id) => (await exported("webdataset", rowWith({ id }, ASK, ANSWER))).record.__key__
  const keys = await Promise.all(["a.b", "a/b", "../图"].map(keyOf))
  expect(new Set(keys).size).toBe(3)
  for (const key of keys) expect(key).toMatch(/^[A-Za-z0-9-]+$/)
})

describe("without conversion", () => {
  const agent = rowWith(
    { images: ["a", "b"], tools: [{ name: "zoom" }] },
    ["user", "<image>"],
    ["assistant", "<think>\n<image>\n</think>"],
    CALL,
    ["tool_response", "<image>"],
    ANSWER,
  )
  const blocks = trajectory("sharegpt", { messages: turns(ASK, ["function_call", block(call()) + block(call())]) })
  const typed = trajectory("openai", { messages: turns(ASK, ["assistant", "Hm.", { tool_calls: [typedCall("p")] }]) })

  it.each([
    ["ms-swift", agent, ["literal-tag", "call-glued"]],
    ["llama-factory", agent, ["literal-tag", "row-dropped"]],
    ["trl", agent, ["role-refused", "images-misplaced", "tools-unseen"]],
    ["verl", agent, ["turns-skipped", "literal-tag"]],
    ["openai", agent, ["role-refused", "images-unseen"]],
    ["ms-swift", blocks, ["row-replaced"]],
    ["ms-swift", calling('"crop it"'), ["row-replaced"]],
    ["llama-factory", blocks, ["calls-reordered"]],
    ["llama-factory", typed, ["reasoning-dropped"]],
    ["verl", trajectory("onesearch", VIDEO_TASK), ["layout-unreadable"]],
    ["rllm", trajectory("onesearch", VIDEO_TASK), ["needs-registration"]],
    ["ms-swift", typed, []],
    ...CHAT.map((name) => [name, row(ASK, ANSWER), []]),
  ])("%s would get this wrong (%#)", (name, given, codes) => {
    expect(
      exporterNamed(name)
        .unconverted(given)
        .map(({ code }) => code),
    ).toEqual(codes)
  })
})
