import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { open } from "node:fs/promises"
import { Storages } from "@trajmill/io/open/storages"
import { parseMarks } from "@trajmill/model/marks"
import { expect, it, onTestFinished, vi } from "vitest"
import { openMarks } from "../src/commands/marks.ts"
import { MarkFile } from "../src/data/mark-file.ts"
import { scratch } from "./helpers.ts"

const at = scratch()
const bad = (id) => ({ id, mark: "bad" })
const idsIn = (file) => [...parseMarks(readFileSync(file, "utf8")).keys()]

it("keeps every mark of two viewers that write one file", async () => {
  const viewers = [await MarkFile.open(at("both")), await MarkFile.open(at("both"))]
  const ids = Array.from({ length: 20 }, (_, number) => `rows/${number}`)
  await Promise.all(ids.map((id, number) => viewers[number % 2].save(bad(id), null)))
  expect(idsIn(at("both")).sort()).toEqual(ids.toSorted())
  for (const viewer of viewers) await viewer.refresh()
  expect(viewers.flatMap((viewer) => ids.filter((id) => !viewer.of(id)))).toEqual([])
})

it("goes on after a last line that an editor left open", async () => {
  writeFileSync(at("edited"), '\ufeff{"id": "a", "mark": "good"}\r\n{"id": "b", "mark": "bad"}')
  await (await MarkFile.open(at("edited"))).save(bad("c"), null)
  const again = await MarkFile.open(at("edited"))
  expect(["a", "b", "c"].map((id) => again.of(id).mark)).toEqual(["good", "bad", "bad"])
})

it("takes back half a line when the disk is full", async () => {
  const marks = await MarkFile.open(at("full"))
  await marks.save(bad("a"), null)
  const handle = await open(at("full"))
  const prototype = Object.getPrototypeOf(handle)
  await handle.close()
  const { write } = prototype
  const spy = vi.spyOn(prototype, "write").mockImplementationOnce(function (line) {
    return write.call(this, line.subarray(0, 5))
  })
  onTestFinished(() => spy.mockRestore())
  await expect(marks.save(bad("b"), null)).rejects.toThrow("there is no room")
  expect([marks.of("b"), idsIn(at("full"))]).toEqual([null, ["a"]])
  await marks.save(bad("b"), null)
  expect(idsIn(at("full"))).toEqual(["a", "b"])
})

it("adds nothing to a file that holds something else, and names the line", async () => {
  const marks = await MarkFile.open(at("spoiled"))
  await marks.save(bad("a"), null)
  appendFileSync(at("spoiled"), '{"messages": []}\n')
  const before = readFileSync(at("spoiled"), "utf8")
  await marks.refresh()
  expect([marks.problem, marks.of("a")]).toEqual([expect.stringContaining("line 2 is not a mark"), bad("a")])
  await expect(marks.save(bad("b"), null)).rejects.toThrow("line 2")
  await expect(MarkFile.open(at("spoiled"))).rejects.toThrow("line 2")
  expect(readFileSync(at("spoiled"), "utf8")).toBe(before)
  await expect(MarkFile.open(at("no-folder", "marks"))).rejects.toThrow("cannot hold the marks")
})

it("refuses a place where the marks would be read as rows", async () => {
  mkdirSync(at("source"))
  writeFileSync(at("source", "rows.jsonl"), "{}\n")
  const opened = (source) => openMarks(new Storages(), at("source", "marks.jsonl"), [source])
  await expect(opened(`named=${at("source")}`)).rejects.toThrow("would be read as rows")
  expect((await opened(at("source", "rows.jsonl"))).path).toBe(at("source", "marks.jsonl"))
})
