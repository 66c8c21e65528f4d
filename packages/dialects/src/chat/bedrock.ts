import { asParts } from "../conversation/turn.ts"
import type { BlockReaders } from "./parts.ts"

// The content blocks of Bedrock's Converse API. Its text, images and videos have the keys that Qwen's have.

export const BEDROCK_BLOCKS: BlockReaders = {
  toolUse: (read, given) => [read.call(given, "content")],
  toolResult(read, given) {
    read.leave(given, ["toolUseId", "content"], "content")
    read.addResult(read.resultOf(given, "content"), given.values.toolUseId)
    return []
  },
  reasoningContent(read, given) {
    read.leave(given, ["reasoningText"], "content")
    const reasoning = given.inner("reasoningText")
    if (reasoning) read.leave(reasoning, ["text"], "content")
    const text = reasoning?.text("text")
    return text ? [{ type: "reasoning", text }] : []
  },
  citationsContent(read, given) {
    read.leave(given, ["content"], "content")
    return read.of(given, "content")
  },
  guardContent: (read, given) =>
    given.values.text ? [...asParts(given.inner("text")?.text("text") ?? "")] : read.block(given),
  cachePoint: () => [],
}
