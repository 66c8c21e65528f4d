import { callsOf } from "@trajmill/model/views"
import { TARGET } from "../../src/onesearch/join.ts"
import { named, scripted } from "./plain.ts"
import { block, call, IMAGES_TASK, problemOf, turns, VIDEO_TASK } from "./rows.ts"

export const BIG = "12345678901234567890"
export const EXACT = `{"level": 2.0, "node": ${BIG},\n "box": [1e2, 1.50, -0], "say": "\\u00e9"}`
export const TOOLS = `[{"type":"function","function":{"name":"zoom","parameters":{"maximum":1.0}},"x":1}, {"function": {"name": "crop"}}]`
export const SEEDED = { seed: 7, numRuns: 150 }

export const episode = (...calls) => ({
  tools: TOOLS,
  messages: turns(
    ["system", "Old."],
    ["user", "<image>Which?"],
    ...calls.flatMap((given, at) => [
      ["assistant", `<think>Step ${at}.</think>`],
      ["tool_call", call("zoom", given)],
      ["tool_response", `Result ${at}.`],
    ]),
    ["assistant", "Pier 4."],
  ),
  images: ["a.png"],
})
const openAiCall = (id) => ({ id, type: "function", function: { name: "zoom", arguments: EXACT } })
const TWO_CALLS = ["function_call", `[${call()}, ${call("crop")}]`]

export const ROWS = {
  "ms-swift": ["ms-swift", JSON.stringify(episode(EXACT, '"unparsed"')).replace("{", `{"score": 1.0, "big": ${BIG},`)],
  openvistool: ["openvistool", { ...episode(EXACT), id: "a", domain: "Chart", tools: JSON.parse(TOOLS) }],
  "vc-tooler": [
    "vc-tooler",
    {
      id: 7n,
      messages: {
        role: ["user", "function_call", "observation", "assistant"],
        content: ["<image><image>?", block(call("zoom", EXACT)), "ok", "Done."],
      },
      images: [1, 2].map((byte) => ({ bytes: Buffer.from([byte]), path: "same.png" })),
      tools: "",
    },
  ],
  "results out of order": [
    "openai",
    {
      messages: turns(
        ["user", [{ type: "text", text: "Is <image> a tag?" }]],
        ["assistant", null, { tool_calls: ["a", "b"].map(openAiCall), weight: 0 }],
        ["tool", "B", { tool_call_id: "b" }],
        ["tool", "A", { tool_call_id: "a" }],
        ["assistant", "Yes."],
      ),
    },
  ],
  "one result for two calls": [
    "sharegpt",
    { conversations: turns(["human", "?"], TWO_CALLS, ["observation", "both"], ["gpt", "!"]), tools: "[]" },
  ],
  "two results in one turn": [
    "sharegpt",
    {
      conversations: turns(
        ["human", "?"],
        TWO_CALLS,
        ["observation", "<tool_response>A</tool_response><tool_response>B</tool_response>"],
        ["gpt", "!"],
      ),
    },
  ],
  "images in arguments and in reasoning": [
    "ms-swift",
    {
      messages: turns(
        ["user", "<video>?"],
        ["assistant", "<think><image></think>"],
        ["tool_call", call("diff", '{"of": ["<image>", "<image>"]}')],
      ),
      images: ["a.png", "b.png", "c.png"],
      videos: [{ video: ["f0.png", "f1.png"], fps: 0.5 }],
    },
  ],
  "a video and its frames": [
    "onesearch",
    { ...VIDEO_TASK, [TARGET]: { id: "v1", claim_facts: ["B7"], grounding_annotations: [{ frame_index: 1 }] } },
  ],
  "numbered images": ["onesearch", IMAGES_TASK],
  verl: ["verl", '{"prompt": [{"role": "user", "content": "?"}], "reward_model": {"ground_truth": 2.0}}'],
}
export const rowOf = (name) => named(...ROWS[name])
export const argumentsOf = ({ row }) => callsOf(row.messages).map((made) => made.arguments)
export const callAt = (row, at) => row.messages[at].content.at(-1)
export const faultOf = (...given) => problemOf(() => scripted(...given))
