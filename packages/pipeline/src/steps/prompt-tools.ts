import type { PlainRow } from "@trajmill/model/plain"
import { toolsInPrompt } from "@trajmill/model/plain-calls"
import type { RowSection } from "./step.ts"

/** A later `system` step would take the tools from the old prompt. A step that changes schemas must take them first. */
export function takeToolsFromPrompt(row: PlainRow, replacedLater: ReadonlyArray<RowSection>): void {
  if (row.tools.length === 0 && replacedLater.includes("system")) row.tools = toolsInPrompt(row.messages)
}
