import { describe, expect, it } from "vitest"
import { exporterNamed } from "../src/registry/exporters.ts"
import { call, exported, IMAGE_TASK, trajectory, turns } from "./support/rows.ts"

const TRAINERS = ["ms-swift", "llama-factory", "trl", "verl"]
const PLACES = ["system", "tools", "user", "reasoning", "call", "result", "answer"]

/** A row that has `text` in one place. `json` is how a JSON string spells it there. */
function rowWith(place, text, json = text) {
  const at = (here) => (here === place ? `(${["tools", "call"].includes(here) ? json : text})` : "plain")
  return trajectory("ms-swift", {
    tools: `[{"name": "zoom", "description": "${at("tools")}"}]`,
    messages: turns(
      ["system", at("system")],
      ["user", at("user")],
      ["assistant", `<think>\n${at("reasoning")}\n</think>\n\n`],
      ["tool_call", call("zoom", `{"text": "${at("call")}"}`)],
      ["tool_response", at("result")],
      ["assistant", at("answer")],
    ),
  })
}

/** What stands between the brackets of `rowWith`, once the trainer has parsed any JSON around it. */
async function written(name, row) {
  const { lines, changes } = await exported(name, row)
  const text = lines[0]
    .match(/\((.*?)\)/)[1]
    .replace(/\\+u00(\w\w)/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
  return { text, counted: changes.includes("tag-respelled") }
}

const harmOf = (name, row, code) =>
  exporterNamed(name)
    .unconverted(row)
    .find((harm) => harm.code === code)?.detail

describe.each(TRAINERS)("control tokens for %s", (name) => {
  it.each(PLACES)("are respelled, rejected and named in the %s", async (place) => {
    const row = rowWith(place, "<|image_pad|>")
    expect(await written(name, row)).toEqual({ text: "<|image_pad| >", counted: true })
    await expect(exported(name, row, { literalTags: "reject" })).rejects.toThrow("literal <|image_pad|> in")
    expect(harmOf(name, row, "literal-token")).toContain("<|image_pad|>")
  })

  it("are those of media and of turns", async () => {
    const names = "video_pad vision_start vision_end vision_pad audio_bos AUDIO begin_of_image image_1 placeholder"
    for (const token of [...names.split(" "), "im_start", "im_end", "endoftext"])
      expect((await written(name, rowWith("answer", `<|${token}|>`))).text).toBe(`<|${token}| >`)
  })

  it("are not those that grounding data uses, or other text between bars", async () => {
    for (const text of ["<|box_start|>", "<|object_ref_end|>", "<|division|>", "a <| image |> b"]) {
      expect(await written(name, rowWith("answer", text))).toEqual({ text, counted: false })
      expect(harmOf(name, rowWith("answer", text), "literal-token")).toBeUndefined()
    }
  })

  it.each(["call", "tools"])("are found behind any JSON escape in the %s", async (place) => {
    const row = rowWith(place, "", String.raw`<\u003C\u007c\u0069mage_pad|\u003e`)
    expect(await written(name, row)).toEqual({ text: "<<|image_pad| >", counted: true })
    expect(harmOf(name, row, "literal-token")).toContain("<|image_pad|>")
  })
})

it("control tokens are respelled in rllm's question, and kept where no Qwen tokenizer follows", async () => {
  const task = trajectory("onesearch", { ...IMAGE_TASK, question: "(<|image_pad|>)" })
  expect(await written("rllm", task)).toEqual({ text: "<|image_pad| >", counted: true })
  expect(harmOf("rllm", task, "literal-token")).toContain("<|image_pad|>")
  for (const name of ["openai", "webdataset", "canonical"])
    expect(await written(name, rowWith("answer", "<|image_pad|>"))).toEqual({ text: "<|image_pad|>", counted: false })
})

describe("template slots", () => {
  const TURNS = ["user", "reasoning", "result", "answer"]

  it.each([
    ["llama-factory", "idx", ["user"]],
    ["llama-factory", "image", TURNS],
    ["llama-factory", "video", TURNS],
    ["llama-factory", "audio", TURNS],
    ["llama-factory", "content", []],
    ["ms-swift", "ROUND0", ["system", "user", "result"]],
    ["ms-swift", "ROUND1", ["system", "user", "result"]],
    ["ms-swift", "QUERY", ["system", "result"]],
    ["ms-swift", "SYSTEM", ["result"]],
    ["ms-swift", "RESPONSE", ["result"]],
    ["ms-swift", "idx", []],
    ["trl", "idx", []],
    ["verl", "image", []],
  ])("%s has {{%s}} respelled where it would fill it in", async (name, slot, places) => {
    for (const place of PLACES) {
      const row = rowWith(place, `{{${slot}}}`)
      const counted = places.includes(place)
      const text = counted ? `{{${slot} }}` : `{{${slot}}}`
      expect({ place, ...(await written(name, row)) }).toEqual({ place, text, counted })
      if (place !== "call") expect(harmOf(name, row, "literal-slot")?.includes(`{{${slot}}}`) ?? false).toBe(counted)
      if (counted) await expect(exported(name, row, { literalTags: "reject" })).rejects.toThrow(`{{${slot}}}`)
    }
  })

  it("are hidden by an escape in LLaMA-Factory's calls", async () => {
    const { record } = await exported("llama-factory", rowWith("call", "{{image}}"))
    expect(record.conversations[1].value).toContain(String.raw`(\u007b{image}})`)
  })

  it("are respelled in a user turn that joins a result, as a result's are", async () => {
    const messages = turns(
      ["user", "?"],
      ["tool_call", call()],
      ["tool", "ok"],
      ["user", "({{SYSTEM}})"],
      ["assistant", "B7"],
    )
    expect((await written("ms-swift", trajectory("ms-swift", { messages }))).text).toBe("{{SYSTEM }}")
  })
})
