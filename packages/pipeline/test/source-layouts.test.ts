import * as fs from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import {
  asLines,
  chat,
  embedded,
  fresh,
  linesOf,
  numberedPicture,
  pictured,
  put,
  run,
  snapshot,
  zipOf,
} from "./inputs-support.ts"

function folderOf(files) {
  const folder = fresh("set")
  for (const [path, content] of Object.entries(files))
    put(join(folder, path), typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content))
  return folder
}
const skipped = ({ warnings }) => warnings.filter(({ code }) => code === "file-skipped").map(({ file }) => file)

describe("rows under a key", () => {
  const data = [chat({ images: [embedded(1)] }), chat({ images: [embedded(2)] })]

  it("are read, with their splits, and their embedded media is found again", async () => {
    const folder = folderOf({ "train.json": { version: 1, data }, "test.json": { samples: data.slice(1) } })
    const { rows } = await run(folder, { limit: 3 })
    expect(rows.map(({ split }) => split).sort()).toEqual(["test", "train", "train"])
    expect(new Set(rows.map(({ media }) => media[0].sha256)).size).toBe(2)
  })

  it.each([
    ["two system prompts", { system: "Be brief.", config: { system_prompt: "Be long." }, data }],
    ["a second list", { train: data, test: data }],
    ["the exchanges of one conversation", { rounds: [{ question: "Why?", answer: "So." }] }],
  ])("are not read alone beside %s", async (_, object) => {
    expect((await run(folderOf({ "a.json": object }))).error.message).toContain("is in no dialect")
  })

  it.each([
    { system: "Be brief." },
    { config: { system_prompt: "Be brief.", judge: { system_prompt: "Grade it." } } },
    { info: { environment_info: { policy: "Be brief." } } },
  ])("get the system prompt of %j, unless they have their own", async (keys) => {
    const { rows } = await run(folderOf({ "a.json": { ...keys, data: [chat(), chat({ system_prompt: "Own." })] } }))
    expect(rows.map(({ messages }) => messages[0].parts[0].text)).toEqual(["Be brief.", "Own."])
  })

  it.each([{ config: { system_prompt: "prompts/brief.txt" } }, { config: { system_prompt: "What is it?" } }])(
    "get no system prompt from the name of a file, or one that they quote: %j",
    async (keys) => {
      const { rows } = await run(folderOf({ "a.json": { ...keys, data: [chat()] } }))
      expect(rows[0].messages[0].role).toBe("user")
    },
  )

  it("are not taken from a report that lies beside the rows", async () => {
    const result = await run(folderOf({ "a.jsonl": asLines([chat()]), "report.json": { results: data } }))
    expect([result.rows.length, skipped(result)]).toEqual([1, ["report.json"]])
  })
})

it("reads a folder's sheets only if it has no other data files", async () => {
  const sheet = "question,answer\nWhy?,So.\n"
  expect((await run(folderOf({ "config.json": {}, "qa.csv": sheet }))).rows[0].targets.answer).toBe("So.")
  const mixed = await run(folderOf({ "a.jsonl": asLines([chat()]), "qa.csv": sheet }))
  expect([mixed.rows.length, skipped(mixed)]).toEqual([1, ["qa.csv"]])
})

it.each(["vc-tooler", "onesearch"])("reads its own WebDataset of %s back", async (name) => {
  const first = await run(await snapshot(name))
  const again = await run((await run(first.out, { to: "webdataset" })).out)
  const meaning = ({ id, kind, tools, targets, messages, media }) => ({
    id,
    kind,
    tools,
    targets,
    media,
    messages: messages.map(({ role, parts, calls, loss }) => ({ role, parts, calls, loss })),
  })
  const byId = (rows) => rows.map(meaning).sort((a, b) => a.id.localeCompare(b.id))
  expect(first.rows.length).toBeGreaterThan(0)
  expect(byId(again.rows)).toEqual(byId(first.rows))
})

describe.each(["files", "pack", "reference"])("an edited shard of a dataset with --media %s", (media) => {
  it("keeps its ids and media, and its new columns go to extra", async () => {
    const first = await run(pictured(fresh()), { media })
    const [, ...kept] = linesOf(join(first.out, first.manifest.shards[0].path))
    const text = asLines(kept.map((row) => ({ ...row, score: 3 })))
    const elsewhere = await run(put(fresh("edited.jsonl"), text), { mediaRoot: { edited: [first.out] } })
    const inside = await run(put(join(first.out, "edited.jsonl"), text))
    for (const { rows } of [elsewhere, inside])
      expect(rows.map(({ id, media, extra }) => [id, media[0].sha256, extra])).toEqual(
        kept.map(({ id, media }) => [id, media[0].sha256, '{"score":3}']),
      )
  })
})

it("says how to read a shard that was overwritten, and that works", async () => {
  const first = await run(pictured(fresh()))
  const shard = join(first.out, first.manifest.shards[0].path)
  const [, ...kept] = linesOf(shard)
  put(shard, asLines(kept))
  const [, pattern] = /the pattern "(.*?)"/.exec((await run(first.out)).error.message)
  const meaning = ({ id, media }) => [id, media[0].sha256]
  expect((await run(pattern)).rows.map(meaning)).toEqual(kept.map(meaning))
})

it.each([
  ["a job", (job) => job],
  ["a pattern", (job) => `${job}/**/trajectory*.json`],
])("keeps all the documents of a trial in %s on one side of a holdout", async (_, sourceOf) => {
  const document = (trial, part, more = {}) => ({
    schema_version: "ATIF-v1.7",
    trajectory_id: `${trial}-${part}`,
    steps: [
      { source: "user", message: `Do the ${part} of ${trial}.` },
      { source: "agent", message: trial },
    ],
    ...more,
  })
  const files = Array.from({ length: 12 }, (_, number) => `t${number}`).flatMap((trial) => [
    [`${trial}/agent/trajectory.json`, document(trial, "start", { subagent_trajectories: [document(trial, "help")] })],
    [`${trial}/agent/trajectory.cont-1.json`, document(trial, "rest")],
    [`${trial}/steps/x/agent/trajectory.json`, document(trial, "step")],
  ])
  const { rows } = await run(sourceOf(folderOf(Object.fromEntries(files))), { holdout: { test: 50 } })
  const sides = new Set(rows.map(({ messages, split }) => `${messages[1].parts[0].text} ${split}`))
  expect([rows.length, sides.size, new Set(rows.map(({ split }) => split)).size]).toEqual([48, 12, 2])
})

it("reads a Harbor job: a row for each document and subagent, with its trial's reward", async () => {
  const document = (reply, more = {}, ...last) => ({
    schema_version: "ATIF-v1.6",
    session_id: "shared",
    steps: [{ source: "user", message: "Do it." }, { source: "agent", message: reply }, ...last],
    ...more,
  })
  const note = { source: "system", message: "Summarised.", extra: { context_management: { boundary: "replace" } } }
  const job = folderOf({
    "config.json": { job_name: "set" },
    "result.json": { n_total_trials: 4 },
    "test-a__1/result.json": '{"task_name": "test-a", "verifier_result": {"rewards": {"reward": 1.0, "speed": 0.5}}}',
    "test-a__1/agent/trajectory.json": document("One.", { continued_trajectory_ref: "trajectory.cont-1.json" }, note),
    "test-a__1/agent/trajectory.cont-1.json": document("Two."),
    "test-a__1/agent/trajectory.summarization-1-summary.json": document("Sum."),
    "test-a__1/agent/episode-0/debug.json": chat(),
    "b__2/agent/trajectory.json": document("B.", { subagent_trajectories: [document("Sub.", { trajectory_id: "s" })] }),
    "b__2/verifier/reward.txt": "0\n",
    "c__3/result.json": { step_results: [{ step_name: "x", verifier_result: { rewards: { passed: 0.25 } } }] },
    "c__3/steps/x/agent/trajectory.json": document("C."),
    "d__4/agent/install.sh": "",
    "e__5/agent/trajectory.json": "",
  })
  const result = await run(job)
  const told = result.rows.map(({ id, messages, extra, split }) => {
    const { agent_part, reward } = JSON.parse(extra)
    return [id, messages.at(-1).parts[0].text, agent_part, reward, split ?? "train"].join(" ")
  })
  expect(told).toEqual([
    "set/b__2 B. main 0 train",
    "set/b__2/s Sub. subagent 0 train",
    "set/c__3/steps/x C. main 0.25 train",
    "set/test-a__1 One. main 1 train",
    "set/test-a__1/cont-1 Two. continuation 1 train",
    "set/test-a__1/summarization-1-summary Sum. subagent 1 train",
  ])
  expect([skipped(result), result.manifest.rows]).toMatchObject([
    ["e__5/agent/trajectory.json", "d__4/agent"],
    { read: 5, added: 1, written: 6 },
  ])
})

it.each([true, false])("reads a folder for each config, with its own ZIPs (a card: %s)", async (hasCard) => {
  const files = {}
  let card = "---\nconfigs:\n"
  for (const [number, name] of ["image", "multi_image"].entries()) {
    files[`${name}/${name}_llama_factory.json`] = [chat({ images: ["images/0.jpg"] })]
    files[`${name}/images-1.zip`] = await zipOf({ "images/0.jpg": numberedPicture(number) })
    card += `- config_name: ${name}\n  data_files: ${name}/*.json\n`
  }
  const { rows, out } = await run(folderOf(hasCard ? { ...files, "README.md": `${card}---\n` } : files))
  const contentOf = ({ media: [{ sha256 }] }) =>
    fs.readFileSync(join(out, "media", sha256.slice(0, 2), `${sha256}.jpg`))
  expect(rows.map(contentOf)).toEqual([numberedPicture(0), numberedPicture(1)])
})
