import { existsSync, readFileSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { inline } from "@trajmill/engine/inline"
import { Notice } from "@trajmill/engine/services"
import { Storages } from "@trajmill/io/open/storages"
import * as Effect from "effect/Effect"
import { convertAll } from "../src/convert.ts"
import { asLines, chat, fresh, linesOf, put } from "./inputs-support.ts"

/** More than two units of a step. */
export const MANY = 600

export const numbers = (count: number): number[] => [...Array(count).keys()]

/** A folder with a source, whose rows have a number `n`, and a script. */
export class Project {
  readonly folder = dirname(fresh())
  readonly out = this.at("out")
  notices: string[] = []

  constructor(count = 3) {
    this.rows(numbers(count))
  }

  at(name: string): string {
    return join(this.folder, name)
  }

  write(name: string, content: string): string {
    return put(this.at(name), content)
  }

  rows(all: ReadonlyArray<number>, more: (n: number) => object = () => ({})): void {
    this.write("data/set.jsonl", asLines(all.map((n) => chat({ id: `${n}`, n, ...more(n) }))))
  }

  /** Its body has the row's number as `n`, and may set `word`, which becomes the row's domain. */
  python(top: string, body: string, name: "transform" | "read" = "transform"): string {
    const start = `import os\nat = lambda name: os.path.join(os.path.dirname(__file__), name)\n${top}\n`
    const lines = [
      ...body.split("\n").filter((line) => line.startsWith("global ")),
      name === "read" ? "n, word = row['n'], 'none'" : "n, word = row['extra']['n'], 'none'",
      "print(n, file=open(at('asked'), 'a'))",
      ...body.split("\n").filter((line) => !line.startsWith("global ")),
      "return {'id': row['id'], 'messages': row['messages'], 'domain': str(word), 'extra': {'n': n}}",
    ]
    return this.write(`${name}.py`, `${start}def ${name}(row):\n${lines.map((line) => `    ${line}\n`).join("")}`)
  }

  /** The numbers of the rows that scripts were asked about since the last call. */
  asked(): number[] {
    const log = this.at("asked")
    const asked = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(Number) : []
    rmSync(log, { force: true })
    return asked
  }

  async exportAll(options: object, exports: ReadonlyArray<object>) {
    this.notices = []
    const ingest = { sources: [this.at("data/set.jsonl")], maxRejects: { percent: 100 }, ...options }
    const requests = exports.map((own) => ({ out: this.out, to: "plain", ...options, ...own }))
    const reports = await convertAll(ingest, requests).pipe(
      Effect.provide(inline(new Storages(), 2)),
      Effect.provideService(Notice, (message) => this.notices.push(message)),
      Effect.runPromise,
    )
    return reports.map((report, at) => {
      const { out } = requests[at]
      const { shards } = JSON.parse(readFileSync(join(out, "manifest.json"), "utf8"))
      const rows = shards.flatMap(({ path }) => linesOf(join(out, path)))
      return { report, kept: rows.map(({ extra }) => extra.n), words: rows.map(({ domain }) => domain) }
    })
  }

  async convert(options: object) {
    return (await this.exportAll(options, [{}]))[0]
  }
}

/** The options that give a script its rows, as a step or as a source's reader. */
export const using = (name: "transform" | "read", script: string): object =>
  name === "read" ? { read: { set: script } } : { transform: [script] }
