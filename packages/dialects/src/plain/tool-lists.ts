import type { PlainTool } from "@trajmill/model/plain"
import { frozen, plainTools } from "./objects.ts"
import { restoreTools } from "./tools.ts"

/** The lists that steps have made of one list, by their tools: a level for each. */
interface Successors {
  readonly next: Map<PlainTool, Successors>
  list?: ToolList
}

// Steps give the same few lists again and again. One that makes new schemas for each row would fill the memory.
const REMEMBERED_SUCCESSORS = 1024

/** A row's tools, as text and as objects. It is shared by all rows that have it, and remembers what steps make of it. */
export class ToolList {
  private static readonly ofTools = new WeakMap<PlainTool[], ToolList>()
  private static readonly none = new ToolList(null, frozen([]))

  private successors: Successors = { next: new Map() }
  private successorCount = 0

  private constructor(
    readonly text: string | null,
    readonly tools: PlainTool[],
  ) {}

  static of(text: string | null): ToolList {
    if (text === null) return ToolList.none
    const tools = plainTools(text)
    const list = ToolList.ofTools.get(tools) ?? new ToolList(text, tools)
    ToolList.ofTools.set(tools, list)
    return list
  }

  /** The list that a step has made of this one. Each schema keeps the text and the wrapper that it had. */
  revisedTo(tools: ReadonlyArray<PlainTool>): ToolList {
    if (tools === this.tools) return this
    if (this.successorCount > REMEMBERED_SUCCESSORS) {
      this.successors = { next: new Map() }
      this.successorCount = 0
    }
    let level = this.successors
    for (const tool of tools) {
      if (!level.next.has(tool)) {
        level.next.set(frozen(tool), { next: new Map() })
        this.successorCount++
      }
      level = level.next.get(tool) as Successors
    }
    level.list ??= this.restore(tools)
    return level.list
  }

  private restore(tools: ReadonlyArray<PlainTool>): ToolList {
    const text = restoreTools(this.text, tools.length > 0 ? JSON.stringify(tools) : null, "doubles")
    return text === this.text ? this : ToolList.of(text)
  }
}
