import { describe, expect, it } from "vitest"
import { EditedRow } from "../src/plain/editing.ts"
import { printPlain } from "../src/plain/print.ts"
import { scripted } from "./support/plain.ts"
import { ROWS, rowOf } from "./support/plain-rows.ts"

const callsIn = (row) => row.messages.flatMap(({ content }) => content.filter(({ type }) => type === "tool_call"))

const EDITS = {
  nothing: () => {},
  "a new prompt": (row) => row.messages.unshift({ role: "system", content: [{ type: "text", text: "New." }] }),
  "a new argument": (row) => {
    for (const call of callsIn(row)) call.arguments = { ...call.arguments, more: [1, 2] }
  },
  "other tools": (row) => Object.assign(row, { tools: [...row.tools.slice(1), { name: "new" }] }),
  "another key": (row) => Object.assign(row, { extra: { ...row.extra, judged: true } }),
}

describe.each(Object.keys(ROWS))("%s", (name) => {
  it("is the same to our own steps as to a script", () => {
    const given = new EditedRow(rowOf(name)).copy()
    expect(JSON.parse(JSON.stringify(given))).toEqual(JSON.parse(JSON.stringify(JSON.parse(printPlain(rowOf(name))))))
  })

  it.each(Object.keys(EDITS))("with %s becomes what a script would make of it", (edit) => {
    const edited = new EditedRow(rowOf(name))
    const copy = edited.copy()
    EDITS[edit](copy)
    edited.accept(copy)
    expect(edited.finish()).toEqual(scripted(rowOf(name), EDITS[edit]))
  })
})
