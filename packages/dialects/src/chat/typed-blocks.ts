import { isObject } from "@trajmill/io/json/values"
import { callTurnSpans } from "../conversation/spans.ts"
import { CALL_ID_KEYS, RESULT_KEYS } from "./call-keys.ts"
import type { BlockReader, BlockReaders } from "./parts.ts"

// The parts that have a `type`: OpenAI's, Anthropic's, Qwen's, LLaMA-Factory's, Inspect's, OpenTelemetry's,
// and those of Vercel's AI SDK and of pi.

const TEXT_KEYS = ["text", "value", "content"]

const wordsAs =
  (type: "text" | "reasoning"): BlockReader =>
  (read, block) => {
    const { values } = block
    // In place of reasoning that its provider withholds, Inspect has the encrypted text.
    const keys = values.redacted === true ? ["summary"] : [...TEXT_KEYS, String(values.type)]
    const key = keys.find((name) => typeof values[name] === "string")
    if (key === undefined && values.redacted !== true) throw read.refusalOf(block)
    const isThought = values.thought === true
    read.leave(block, ["type", key ?? "", ...(isThought ? ["thought"] : [])], "content")
    const text = key && (values[key] as string)
    return text ? [{ type: isThought ? "reasoning" : type, text }] : []
  }

const text = wordsAs("text")
const reasoning = wordsAs("reasoning")
const image: BlockReader = (read, block) => [read.media(block, "image")]
const video: BlockReader = (read, block) => [read.media(block, "video")]

const call: BlockReader = (read, block) => {
  const { values } = block
  // Inspect's record of a tool that the provider ran holds its result too.
  if (values.tool_type) throw read.refusalOf(block)
  const written = values.name ? undefined : (values.value ?? values.content)
  if (typeof written === "string") return callTurnSpans(written).map(({ part }) => part)
  const inner = isObject(written) && block.inner(values.value ? "value" : "content")
  // OpenTelemetry's call has no arguments if the tool takes none.
  return [inner ? read.call(inner, "content") : read.call(block, "content", values.id ? "{}" : undefined)]
}

const result: BlockReader = (read, block) => {
  const { values } = block
  const key = RESULT_KEYS.find((name) => (values[name] ?? null) !== null) ?? "content"
  const idKey = CALL_ID_KEYS.find((name) => values[name]) ?? "id"
  read.leave(block, ["type", key, idKey], "content")
  read.addResult(read.resultOf(block, key), values[idKey], values.name ?? values.toolName)
  return []
}

/** OpenTelemetry's media, as bytes or as an address. */
const file: BlockReader = (read, block) => {
  const { values } = block
  read.leave(block, ["type", "modality", "mime_type", "content", "uri"], "content")
  return [read.file(String(values.modality ?? values.mime_type), values.uri ?? { bytes: values.content })]
}

export const TYPED_BLOCKS: BlockReaders = {
  text,
  input_text: text,
  output_text: text,
  refusal: text,
  reasoning,
  thinking: reasoning,
  reasoning_text: reasoning,
  summary_text: reasoning,
  redacted_thinking(read, block) {
    read.leave(block, ["type"], "content.redacted_thinking")
    return []
  },
  image,
  image_url: image,
  input_image: image,
  input_image_url: image,
  computer_screenshot: image,
  video,
  video_url: video,
  input_video: video,
  input_video_url: video,
  blob: file,
  uri: file,
  tool_call: call,
  tool_use: call,
  function: call,
  function_call: call,
  "tool-call": call,
  toolCall: call,
  "tool-result": result,
  tool_result: result,
  tool_response: result,
  tool_call_response: result,
  json: (read, block) => read.valueOf(block, "json" in block.values ? "json" : "value"),
}
