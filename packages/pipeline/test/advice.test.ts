import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import { asLines, chat, embedded, fresh, numberedPicture, put, run } from "./inputs-support.ts"

const turns = (...pairs) => pairs.map(([role, content]) => ({ role, content }))
const plot = ({ messages }) =>
  messages.map(({ role, parts }) => `${role}:${parts.map(({ type, name }) => name ?? type)}`).join(" ")
const texts = ({ messages }) => messages.flatMap(({ parts }) => parts.flatMap(({ text }) => text ?? []))

function source(rows) {
  const file = put(join(fresh(), "set.jsonl"), asLines(rows))
  for (const number of [1, 2]) put(join(dirname(file), `${number}.jpg`), numberedPicture(number))
  return file
}

const refusalOf = async (file, options = {}) => (await run(file, { maxRejects: { rows: 0 }, ...options })).error.message

/** Saves what a refusal prints, as a user would, and runs again. No second refusal may come. */
async function follow(records) {
  const file = source(records)
  const told = await refusalOf(file)
  const script = /```python\n(.*)\n```/s.exec(told)?.[1]
  const advice = script ?? /map\.yaml:\n\n(.*?)\n\n/s.exec(told)?.[1]
  const reader = put(fresh(script ? "read.py" : "map.yaml"), advice ?? "")
  const { rows, error } = await run(file, { read: { set: reader }, maxRejects: { rows: 0 } })
  expect(error, told).toBeUndefined()
  return { told, advice: advice.replace(/^ {2}(?! )/gm, ""), rows }
}

describe("a mapping that is advised", () => {
  it("has every line that the rows need, and shows the first as it would be read", async () => {
    const rollout = (reply) => ({
      id: 7,
      shot: "1.jpg",
      messages: turns(["customer", "<IMG_CONTEXT>Colour?"], ["bot", reply]),
    })
    const { told, advice, rows } = await follow([rollout("Teal."), rollout("Red.")])
    expect(advice.split("\n").sort()).toEqual([
      "id: null",
      "images: shot",
      'placeholder: "<IMG_CONTEXT>"',
      "roles: { customer: user, bot: assistant }",
    ])
    expect(told).toMatch(/user +\[image 1\.jpg\] Colour\?\n +assistant +Teal\./)
    expect(rows.map(plot)).toEqual(Array(2).fill("user:image,text assistant:text"))
  })

  it("mends ids that repeat only beyond the first rows", async () => {
    const { advice, rows } = await follow(Array.from({ length: 40 }, (_, at) => chat({ id: at % 30 })))
    expect([advice, rows.length]).toEqual(["id: null", 40])
  })

  it.each([
    [{ task_id: "t_17", prompt: "Fix the failing test.", tests: "x" }, "question: prompt"],
    [{ qid: "my|set|A man walks down a hall.", sentence: "A man walks down a hall." }, "question: sentence"],
    [{ task: "t_17", ask: "Why?", output: "run_17" }, "question: ask"],
    [{ ask: "Where?", expected_action: { name: "zoom", arguments: { label: "the centre" } } }, "question: ask"],
    [{ input: "Say hi", target: "hi", label: "greeting" }, "question: input\nanswer: target"],
    [{ ask: "Why?", run_args: { answer: 1 } }, "question: ask"],
  ])("takes no id for a turn, and leaves out what is unsure: %j", async (record, mapping) => {
    expect((await follow([record])).advice).toBe(mapping)
  })

  it("reads a conversation that ends on a question", async () => {
    const { advice } = await follow([{ messages: turns(["user", "Hi?"], ["assistant", "Hello."], ["user", "Well?"]) }])
    expect(advice).toBe("accept: [turn-order]")
  })

  it("never drops an opening that later turns may need, and leaves that choice to the user", async () => {
    const riddle = turns(["assistant", "What has keys but no locks?"], ["user", "A piano."], ["assistant", "Right!"])
    const told = await refusalOf(source([{ messages: riddle }]))
    expect(told).toContain("If the later turns make sense without the first, give --read a mapping with accept")
    expect(told).not.toMatch(/To mend the row|Here is a guess/)
  })

  it("has the tools and the reply that lie apart from the turns", async () => {
    const item = { messages: turns(["user", "Hi?"]), tools: [{ name: "tide", description: "The tide." }] }
    const { advice } = await follow([{ item, sample: { output: turns(["assistant", "Hello."]) } }])
    expect(advice).toBe("messages: item.messages\nresponse: sample.output\ntools: item.tools")
  })

  it("finds turns within events, and keeps the events' other keys as they were written", async () => {
    const events = turns(["user", "Hi?"], ["assistant", "Hello."]).map((turn, at) => ({ at, turn }))
    const { advice, rows } = await follow([{ events: [{ started: true }, ...events] }])
    expect([advice, texts(rows[0])]).toEqual(["messages: events.*.turn", ["Hi?", "Hello."]])
    expect(rows[0].extra).toBe('{"events":[{"started":true},{"at":0},{"at":1}]}')
  })

  it("makes one row of a log with a header and a turn on each line", async () => {
    const asked = [
      { type: "image", image: embedded(1) },
      { type: "text", text: "Hi?" },
    ]
    const lines = [{ meta: { system_prompt: "Be brief." } }, ...turns(["user", asked], ["assistant", "Hello."])]
    const { advice, rows } = await follow(lines)
    expect(rows.map(texts)).toEqual([["Be brief.", "Hi?", "Hello."]])
    // With a limit, an embedded image is read later, from the same record.
    const logs = dirname(put(join(dirname(source(lines)), "stopped.jsonl"), ""))
    const again = await run(`set=${logs}`, { read: { set: put(fresh("map.yaml"), advice) }, limit: 1 })
    expect(again.rows[0].media).toEqual(rows[0].media)
  })

  it("says where the media is that its paths do not reach", async () => {
    const told = await refusalOf(source([{ ask: "What?", reply: "A dot.", shot: "/far/1.jpg" }]))
    expect(told).toContain('path-prefix: { "/far/": "./" }')
  })
})

describe("a finding", () => {
  const messageOf = async (row) => {
    const { rejects, warnings } = await run(source([row]))
    return [...rejects, ...warnings][0].message
  }
  const call = '<tool_call>{"name": "tide", "arguments": {}}</tool_call>'

  it("names the mapping that mends its row", async () => {
    const messages = turns(["user", "Tide?"], ["assistant", call], ["user", "low"], ["assistant", "Low."])
    expect(await messageOf({ messages })).toContain("roles: { user: tool }")
  })

  it.each([
    ["roles", turns(["user", "Tide?"], ["assistant", "Well </tool_call> low."])],
    ["placeholder", turns(["user", "<IMG_CONTEXT>Colour?"], ["assistant", "Teal."])],
  ])("does not name %s where that changes nothing", async (key, messages) => {
    expect(await messageOf({ messages })).not.toMatch(new RegExp(`mapping.*${key}`))
  })
})

describe("a script that is advised reads", () => {
  const step = (number) => ({ screen: `${number}.jpg`, do: { thought: "Hm.", code: `click(${number})` } })
  const said = (chat_id, who, say) => ({ chat_id, who, say })

  it.each([
    [
      "steps",
      [{ goal: "Open it.", trace: [step(1), step(2)] }],
      ["user:image,text assistant:reasoning,text user:image assistant:reasoning,text"],
      ["Open it.", "Hm.", "click(1)", "Hm.", "click(2)"],
    ],
    [
      "steps whose action lies in several keys",
      [{ goal: "Open it.", trace: [{ step: 0, screen: "1.jpg", action: "click", x: 3, y: 4, reward: 0 }] }],
      ["user:image,text assistant:text"],
      ["Open it.", '{"action": "click", "x": 3, "y": 4}'],
    ],
    [
      "steps whose keys have no known name",
      [
        {
          goal: "Open it.",
          trace: [
            { img: "1.jpg", op: "tap", xy: [3, 4] },
            { img: "2.jpg", op: "stop" },
          ],
        },
      ],
      ["user:image,text assistant:text user:image assistant:text"],
      ["Open it.", '{"op": "tap", "xy": [3, 4]}', '{"op": "stop"}'],
    ],
    [
      "choices under ids, and keys that are no code",
      [{ a: { question: "Which?", options: ["x", "y"], answer: "B", '"]\nraise X #': 1 }, b: { question: "Why?" } }],
      ["user:text", "user:text"],
      ["Which?\nA. x\nB. y"],
    ],
    [
      "questions that share their record's image",
      [{ image: "1.jpg", data: ["Who?", "Why?"].map((question) => ({ question, response: "So." })) }],
      Array(2).fill("user:image,text assistant:text"),
      ["Who?", "So."],
    ],
    [
      "several conversations with a turn on each line",
      [said(1, "human", "Hi?"), said(1, "ai", "Hello."), said(2, "human", "Bye?"), said(2, "ai", "Bye.")],
      Array(2).fill("user:text assistant:text"),
      ["Hi?", "Hello."],
    ],
    [
      "a group of rollouts",
      [{ prompt: "Sum?", responses: ["It is two.", "It is ten."], scores: [1, 0] }],
      Array(2).fill("user:text assistant:text"),
      ["Sum?", "It is two."],
    ],
    [
      "the reasoning of a turn",
      [{ log: [said(1, "human", "Hi?"), { ...said(1, "ai", "Hello."), thought: "Greet." }] }],
      ["user:text assistant:reasoning,text"],
      ["Hi?", "Greet.", "Hello."],
    ],
    [
      "several questions on an image that has no tag",
      [{ images: ["1.jpg"], messages: turns(["user", "A?"], ["assistant", "a"], ["user", "B?"], ["assistant", "b"]) }],
      ["user:image,text assistant:text user:text assistant:text"],
      ["A?", "a", "B?", "b"],
    ],
    [
      "results within a reply",
      [{ question: "Sum?", response: "Add.<code>1+1</code><sandbox_output>2</sandbox_output>Two." }],
      ["user:text assistant:text,code tool:text assistant:text"],
      ["Sum?", "Add.", "2", "Two."],
    ],
  ])("%s", async (_, records, plots, first) => {
    const { rows } = await follow(records)
    expect([rows.map(plot), texts(rows[0])]).toEqual([plots, first])
  })
})

it("names the keys that an advised script does not read", async () => {
  const { told } = await follow([
    { goal: "Open it.", app: "Mail", trace: [{ screen: "1.jpg", code: "tap(1)", tree: "x" }] },
  ])
  expect(told).toContain('The script does not read "app", "trace.*.tree".')
})

it("makes no rows of a list whose entries would all be lost", async () => {
  const told = await refusalOf(source([{ goal: "Open it.", trace: [{ op: "tap" }, { op: "stop" }] }]))
  expect(told).toContain("NotImplementedError")
})

it("advises no script that would only hide a finding", async () => {
  const told = await refusalOf(source([{ ask: "When?", reply: "Late.", clip: "a.mp4", video_start: 3, video_end: 5 }]))
  expect(told).toMatch(/rejected as video-clipped.*NotImplementedError/s)
})

it("gives the keys, in a script that refuses to run, where nothing says what they mean", async () => {
  const file = source([{ left: "one", right: { deep: [{ key: 1 }] } }])
  const script = /```python\n(.*)\n```/s.exec(await refusalOf(file))[1]
  expect(script).toContain('record["right"]["deep"][i]["key"] is a value')
  expect(await refusalOf(file, { read: { set: put(fresh("read.py"), script) } })).toContain("NotImplementedError")
})
