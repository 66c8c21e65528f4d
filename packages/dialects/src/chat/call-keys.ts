// The keys under which sources name a call, its tool and its result. The first that a record has counts.

/** Where a result's turn names its call. Its `id` may be the turn's own. */
export const ANSWERS_KEYS = ["tool_call_id", "toolCallId", "call_id", "tool_use_id", "toolUseId"]
export const CALL_ID_KEYS = [...ANSWERS_KEYS, "id"]
export const TOOL_NAME_KEYS = ["name", "function_name", "tool_name", "toolName", "function"]
export const RESULT_KEYS = ["content", "response", "result", "output", "tool_result", "value"]
