// What each trainer makes of a record, written from the trainers' own rules and with none of the exports' code.
// Each gives the conversation as one text in Hermes form, with an image as «its path», and throws where the trainer
// would fail or skip the row.

import { expect } from "vitest"

const printed = ({ name, arguments: given }) =>
  `<tool_call>\n${JSON.stringify({ name, arguments: given })}\n</tool_call>`
const response = (text) => `<tool_response>\n${text}\n</tool_response>`
const turn = (role, text) => `<|${role}|>${text}`

/** Tags are positional and have no escape. */
function filled(text, paths) {
  const pieces = text.split(/<image>/)
  expect(text).not.toMatch(/<video>|<audio>/)
  expect(pieces.length - 1).toBe(paths.length)
  return pieces.reduce((all, piece, at) => `${all}«${paths[at - 1]}»${piece}`)
}

const pathOf = (image) =>
  typeof image === "string" ? image : image.bytes ? atob(image.bytes) : (image.path ?? image.image)

function msSwift({ messages, images, tools }) {
  let text = tools ? JSON.stringify(JSON.parse(tools)) : ""
  let previous = "system"
  for (const { role, content } of messages) {
    if (role === "user") expect(previous).not.toBe("tool_response")
    if (role === "tool_call") {
      const { name, arguments: given } = JSON.parse(content)
      text += previous === "tool_call" ? "\n" : previous === "assistant" ? "" : turn("assistant", "")
      text += printed({ name, arguments: typeof given === "string" ? JSON.parse(given) : given })
    } else if (role === "tool_response") text += (previous === role ? "\n" : turn("user", "")) + response(content)
    else text += turn(role, content)
    previous = role
  }
  return filled(text, images.map(pathOf))
}

function llamaFactory({ conversations, images }) {
  expect(conversations.length % 2).toBe(0)
  // Tags are replaced before a call is parsed.
  const values = filled(conversations.map(({ value }) => value).join("\0"), images.map(pathOf)).split("\0")
  return conversations
    .map(({ from }, at) => {
      const value = values[at]
      expect(at % 2 ? ["gpt", "function_call"] : ["human", "observation"]).toContain(from)
      if (from === "observation") return turn("user", response(value))
      if (from !== "function_call") return turn(from === "gpt" ? "assistant" : "user", value)
      const [first, json] = /<tool_call>(.*?)<\/tool_call>/s.exec(value)
      return turn("assistant", value.split(first).join("") + [JSON.parse(json)].flat().map(printed).join("\n"))
    })
    .join("")
}

/** A chat template over typed messages. */
function templated(messages, textOf, callOf) {
  return messages
    .map((message, at) => {
      const text = textOf(message)
      if (message.role === "tool") return (messages[at - 1].role === "tool" ? "\n" : turn("user", "")) + response(text)
      const calls = (message.tool_calls ?? []).map((one) => printed(callOf(one.function)))
      return turn(message.role, [...(text === "" ? [] : [text]), ...calls].join("\n"))
    })
    .join("")
}

function trl({ messages, prompt, completion = [], images }) {
  const left = images.map(pathOf)
  const textOf = ({ role, content }) =>
    content
      .map((part) => {
        expect(Object.keys(part)).toEqual(["type", "text"])
        if (part.type === "image") expect(role).toBe("user")
        return part.type === "image" ? `«${left.shift()}»` : part.text
      })
      .join("")
  const text = templated(messages ?? [...prompt, ...completion], textOf, (one) => one)
  expect(left).toEqual([])
  return text
}

function verl({ messages, prompt, images }) {
  const turns = (messages ?? prompt).map(({ role, content }) =>
    role === "tool" ? turn("user", response(content)) : turn(role, content),
  )
  const reprinted = turns
    .join("")
    .replace(/<tool_call>\n(\{"name": "t\d.*)\n<\/tool_call>/g, (_, json) => printed(JSON.parse(json)))
  expect(turns.join("")).not.toMatch(/<video>|<audio>/)
  return filled(reprinted, images.map(pathOf))
}

/** Puts each image that follows a result back at the note that it left there. */
function openAi(record) {
  expect(["messages", "tools"]).toEqual(expect.arrayContaining(Object.keys(record)))
  const imageOf = (part) => `«${atob(part.image_url.url.split(",")[1])}»`
  const messages = []
  let waiting = []
  for (const message of record.messages) {
    if (message.role === "tool") {
      expect(message.tool_call_id).toBe(waiting.shift())
      expect(message.content.map(({ type }) => type)).toEqual(["text"])
    } else expect(waiting).toEqual([])
    if (message.role === "assistant") waiting = (message.tool_calls ?? []).map(({ id }) => id)
    const noted = messages.filter(({ text }) => /\[image \d+ follows]/.test(text))
    const text = (message.content ?? []).map((part) => part.text ?? imageOf(part)).join("")
    if (message.role !== "user" || noted.length === 0) messages.push({ ...message, text })
    else
      for (const one of noted)
        one.text = one.text.replace(/\[image (\d+) follows]/g, (_, n) => imageOf(message.content[n - 1]))
  }
  const argumentsOf = (given) => (given.startsWith("{") ? JSON.parse(given) : given)
  return templated(
    messages,
    ({ text }) => text,
    (one) => ({ ...one, arguments: argumentsOf(one.arguments) }),
  )
}

/** For the formats that hold typed parts. */
function fromParts(messages, pathAt) {
  const partText = (part) => {
    if (part.type === "tool_call") return printed({ name: part.name, arguments: JSON.parse(part.arguments) })
    if (part.type === "reasoning") return `<think>${part.text}</think>`
    return part.type === "text" ? part.text : `«${pathAt(part.media)}»`
  }
  return templated(messages, ({ parts }) => parts.map(partText).join(""))
}

export const SEEN_BY = {
  "ms-swift": msSwift,
  "llama-factory": llamaFactory,
  trl,
  verl,
  openai: openAi,
  canonical: ({ messages, media }) => fromParts(messages, (at) => media[at].path),
  webdataset: ({ json }, sample) => fromParts(json.messages, (at) => sample[json.media[at].field].toString()),
}
