import type { Leaf } from "../advice/keys.ts"

// Pieces of Python source. Whatever comes from the data enters a script only through `literal`.

/** JSON's escapes are Python's too. */
export const literal = (text: string): string =>
  JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028\u2029]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )

export const indented = (lines: ReadonlyArray<string>): string[] => lines.map((line) => `    ${line}`)

/** A variable that holds one of `count` objects. */
export class Owner {
  constructor(
    readonly variable: string,
    readonly count: number,
  ) {}

  lacks({ values }: Leaf): boolean {
    return values.length < this.count
  }

  /** The expression for a key's value, which is None where that may be absent. */
  at(leaf: Leaf): string {
    const keys = leaf.steps.map(literal)
    if (!this.lacks(leaf)) return this.variable + keys.map((key) => `[${key}]`).join("")
    return keys.reduce(
      (owner, key, at) => (at === 0 ? `${owner}.get(${key})` : `(${owner} or {}).get(${key})`),
      this.variable,
    )
  }

  /** A statement that runs only if the key has a value. */
  ifPresent(leaf: Leaf, statement: string): string[] {
    return this.lacks(leaf) ? [`if ${this.at(leaf)}:`, ...indented([statement])] : [statement]
  }

  /** The expression for a key's value as text. */
  text(leaf: Leaf): string {
    const isText = leaf.values.every((value) => typeof value === "string")
    return isText ? this.at(leaf) : `json.dumps(${this.at(leaf)}, ensure_ascii=False)`
  }

  /** The expression for the list of parts that show a key's media. */
  media(leaf: Leaf, type: "image" | "video"): string {
    const [first] = leaf.values.flat()
    const isPath = typeof first === "string" && first.length < 1000 && !first.startsWith("data:")
    const content = (item: string): string => {
      if (isPath) return `"path": ${item}`
      if (typeof first === "string") return `"bytes": ${item}.split(",")[-1]`
      return first instanceof Uint8Array ? `"bytes": ${item}` : `"bytes": ${item}["bytes"]`
    }
    if (leaf.values.every(Array.isArray))
      return `[{"type": "${type}", ${content("item")}} for item in ${this.at(leaf)}${this.lacks(leaf) ? " or []" : ""}]`
    const list = `[{"type": "${type}", ${content(this.at(leaf))}}]`
    return this.lacks(leaf) ? `(${list} if ${this.at(leaf)} else [])` : list
  }
}

/** The functions and constants that a script may use, each under the name by which it does. */
export const HELPERS: Readonly<Record<string, ReadonlyArray<string>>> = {
  "shown(": [
    "def shown(text, media):",
    '    """The parts of a text. Each <image> or <video> takes the next of the media; with no tag, all come first."""',
    '    pieces = re.split("(<image>|<video>)", text)',
    '    slots = ["<image>"] * len(media) if len(pieces) == 1 else []',
    "    return [",
    '        media.pop(0) if piece in ("<image>", "<video>") else {"type": "text", "text": piece}',
    "        for piece in slots + pieces",
    "    ]",
  ],
  "numbered(": [
    "def numbered(text, media):",
    '    """The parts of a text in which <image1> is the first of the media. With no tag, all come first."""',
    String.raw`    pieces = re.split(r"<image[ _]?([1-9]\d*)>", text)`,
    '    parts = [media[int(one) - 1] if at % 2 else {"type": "text", "text": one} for at, one in enumerate(pieces)]',
    "    return parts if len(pieces) > 1 else media + parts",
  ],
  "said(": [
    "def said(text):",
    '    """The parts of a reply, whose reasoning is in <think> tags."""',
    '    thought, closed, text = text.rpartition("</think>")',
    '    reasoning = [{"type": "reasoning", "text": thought.replace("<think>", "").strip()}] if closed else []',
    '    return reasoning + [{"type": "text", "text": text.replace("<think>", "").strip()}]',
  ],
  "with_calls(": [
    "def with_calls(text, media):",
    '    """The messages of a reply that has calls, and perhaps their results, in the tags of STEP."""',
    "    *steps, ending = STEP.split(text)",
    "    messages = []",
    "    for before, name, given, result in zip(*[iter(steps)] * 4):",
    '        call = {"type": "tool_call", "name": name, "arguments": {"input": given.strip()}}',
    '        messages.append({"role": "assistant", "content": said(before) + [call]})',
    "        if result is not None:",
    '            messages.append({"role": "tool", "content": shown(result.strip(), media if "<image>" in result else [])})',
    '    return messages + ([{"role": "assistant", "content": said(ending)}] if ending.strip() else [])',
  ],
}
