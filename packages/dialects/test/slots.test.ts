import { describe, expect, it } from "vitest"
import { call, decode, problemOf, shapeOf, turns } from "./support/rows.ts"

const swift = (lists, ...pairs) => decode("ms-swift", { messages: turns(...pairs), ...lists })
const codeOf = (...given) => problemOf(() => swift(...given))?.code

describe("media slots", () => {
  it("takes <image> in user and tool turns as a slot, in order", () => {
    const row = swift(
      { images: ["a", "b", "a"] },
      ["user", "before<image>after"],
      ["tool_call", call()],
      ["tool_response", "<image><image>done"],
      ["assistant", "B7"],
    )
    expect(shapeOf(row)).toEqual([
      "user:text,image,text",
      "assistant:tool_call",
      "tool:image,image,text",
      "assistant:text",
    ])
    expect(row.media.map(({ path }) => path)).toEqual(["a", "b", "a"])
    expect(row.messages[2].parts.slice(0, 2).map((part) => part.media)).toEqual([1, 2])
  })

  it("takes <image> in an answer or in arguments as text", () => {
    const row = swift(
      { images: ["a"] },
      ["user", "<image>"],
      ["tool_call", call("render", '{"svg": "<image>"}')],
      ["tool_response", "ok"],
      ["assistant", "<svg><image></svg>"],
    )
    expect(row.messages[1].parts[0].media).toBeNull()
    expect(row.messages[3].parts).toEqual([{ type: "text", text: "<svg><image></svg>" }])
  })

  it("takes those as slots when the count needs every one", () => {
    const row = swift(
      { images: ["a", "b", "c"] },
      ["user", "<image>"],
      ["tool_call", call("look", '{"at": "<image>"}')],
      ["tool_response", "ok"],
      ["assistant", "<think>\nlike <image> this\n</think>\n\nyes"],
    )
    expect(row.messages[1].parts[0].media).toBe(1)
    expect(shapeOf(row)[3]).toBe("assistant:reasoning,image,reasoning,text")
  })

  it("rejects a row in which only some of those can be slots", () => {
    expect(codeOf({ images: ["a", "b"] }, ["user", "<image>"], ["assistant", "<image><image>"])).toBe(
      "placeholder-ambiguous",
    )
  })

  it.each([
    ["more tags than images", ["a"], "<image><image>"],
    ["fewer tags than images", ["a", "b"], "<image>"],
    ["a tag and no image", [], "<image>"],
  ])("rejects %s", (_, images, question) => {
    expect(codeOf({ images }, ["user", question], ["assistant", "B7"])).toBe("placeholder-count")
  })

  it("takes <video> and <audio> as text in a row that has neither", () => {
    const row = swift({}, ["user", "Use <video> and <audio>"], ["assistant", "<video></video>"])
    expect(shapeOf(row)).toEqual(["user:text", "assistant:text"])
  })

  it("gives <video> a file, or a list of frames with its rate", () => {
    const row = swift(
      { videos: ["v.mp4", { video: ["0.png", "1.png"], sample_fps: 0.5 }] },
      ["user", "<video><video>"],
      ["assistant", "<video>"],
    )
    expect(shapeOf(row)).toEqual(["user:video,video", "assistant:text"])
    expect(row.media).toMatchObject([
      { kind: "video", path: "v.mp4", video: null },
      { kind: "frame", video: 1, frame_index: 0, fps: 0.5 },
      { kind: "frame", video: 1, frame_index: 1, fps: 0.5 },
    ])
  })

  it("orders media by the conversation, not by the lists", () => {
    const row = swift({ images: ["a"], videos: ["v"] }, ["user", "<video><image>"], ["assistant", "x"])
    expect(row.media.map(({ path }) => path)).toEqual(["v", "a"])
  })

  it("takes a tag as text where the user's turns are typed parts", () => {
    const row = swift({}, ["user", [{ type: "text", text: "What is <image>?" }]], ["assistant", "SVG"])
    expect(row.messages[0].parts).toEqual([{ type: "text", text: "What is <image>?" }])
  })

  it("counts placeholder parts against the list", () => {
    const question = ["user", [{ type: "image" }, { type: "text", text: "?" }]]
    expect(swift({ images: ["a"] }, question, ["assistant", "x"]).media).toMatchObject([{ path: "a" }])
    expect(codeOf({}, question, ["assistant", "x"])).toBe("placeholder-count")
  })
})
