import { isObject } from "@trajmill/io/json/values"
import type { Part } from "@trajmill/model/trajectory"
import type { Fields } from "../fields.ts"
import type { BlockReader, BlockReaders, TurnParts } from "./parts.ts"

// Gemini's parts. Each has one key that says what it is, in the REST API's spelling or in the Python client's.

const FILE_KEYS = ["data", "fileUri", "file_uri"]
const MIME_KEYS = ["mimeType", "mime_type"]

const file: BlockReader = (read, given, block) => {
  const { values } = given
  read.leave(given, [...FILE_KEYS, ...MIME_KEYS], "content")
  const stretch = block.values.videoMetadata ?? block.values.video_metadata
  const source = values.data ? { bytes: values.data } : (values.fileUri ?? values.file_uri)
  return [read.file(String(values.mimeType ?? values.mime_type ?? "image"), source, isObject(stretch) ? stretch : {})]
}

const functionCall: BlockReader = (read, given) => [read.call(given, "content", "{}")]

function functionResponse(read: TurnParts, given: Fields): Part[] {
  const { values } = given
  read.leave(given, ["id", "name", "response", "parts"], "content")
  const response = read.valueOf(given, "response")
  read.addResult(values.parts ? [...response, ...read.of(given, "parts")] : response, values.id, values.name)
  return []
}

export const GEMINI_PARTS: BlockReaders = {
  inlineData: file,
  inline_data: file,
  fileData: file,
  file_data: file,
  functionCall,
  function_call: functionCall,
  functionResponse,
  function_response: functionResponse,
}
