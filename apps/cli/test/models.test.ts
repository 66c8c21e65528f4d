import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"
import { manifestOf, rowsOf, scratch, trajmill, writeFile } from "./helpers.ts"
import { converted } from "./in-process.ts"
import { chart, chat, many, plain, source } from "./select-helpers.ts"

const cardOf = (out) => fs.readFileSync(join(out, "README.md"), "utf8")
const saying = (role, content, more) => ({ role, content, ...more })
const text = await source("set", [chat("a")])

it("trains the checkpoint that a Hub name gives, with its family's settings", async () => {
  const card = cardOf(await converted([text], "--to", "ms-swift", "--vision-model", "Qwen/Qwen3.5-4B"))
  expect(card).toMatch(/--model Qwen\/Qwen3\.5-4B .*--template qwen3_5 /s)
  expect(card).not.toContain("hermes")
})

it.each([
  ["--vision-model qwen3.6", /not one of qwen2\.5-vl, .* Did you mean "qwen3\.5"/],
  ["--to verl --vision-model glm-4.5v", /not been checked with glm-4\.5v\. Use --to ms-swift\./],
  ["--to trl --vision-model OpenGVLab/InternVL3_5-8B", /only the -HF checkpoints/],
  ["--vision-model gemma4 --max-pixels 100000", /takes no --max-pixels/],
])("refuses %s", async (flags, message) => {
  const { status, stderr } = await trajmill(["convert", text, "--out", scratch(), ...flags.split(" ")])
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)])
})

it.each([
  ["trl", "gemma4", 2],
  ["ms-swift", "glm-4.5v", 2],
  ["ms-swift", "qwen3.5", 0],
])("an export to %s for %s is a source only if it reads back whole", async (target, model, expected) => {
  const out = await converted([text], "--to", target, "--vision-model", model)
  const { status, stderr } = await trajmill(["validate", out])
  expect([status, stderr.includes("cannot be read back")]).toEqual([expected, expected === 2])
  expect((await trajmill(["stats", out])).status).toBe(0)
})

it("converts coordinates to each model's own convention, without a warning", async () => {
  const call = JSON.stringify({ name: "crop", arguments: { box: [500, 250, 1500, 1000] } })
  const row = { id: "a", images: ["a.png"], messages: [saying("user", "<image>Where?"), saying("tool_call", call)] }
  const set = await source("set", [row], { "a.png": await plain(2000, 1000).png().toBuffer() })
  const exportFor = (model, to) => ({
    out: scratch(),
    to: "plain",
    "vision-model": model,
    transform: [{ coordinates: { to, from: { "crop.box": "pixels" } } }],
  })
  const recipeOf = (...exports) => writeFile(scratch("recipe.yaml"), JSON.stringify({ sources: { set }, exports }))
  const exports = [exportFor("qwen3-vl", "model"), exportFor("qwen2.5-vl", "model"), exportFor("gemma4", "model yxyx")]
  const { stderr } = await trajmill(["run", recipeOf(...exports)])
  const boxOf = async ({ out }) => (await rowsOf(out))[0].messages[1].content[0].arguments.box
  expect(await Promise.all(exports.map(boxOf))).toEqual([
    [250, 250, 750, 1000],
    [497, 252, 1491, 1008],
    [250, 250, 1000, 750],
  ])
  expect(stderr).not.toContain("takes coordinates as")
  expect((await trajmill(["run", recipeOf(exportFor("gemma4", "model"))])).stderr).toContain("is not known")
})

it("leaves a masked row out of LLaMA-Factory, and names --per-step", async () => {
  const messages = [saying("user", "Tide?"), saying("assistant", "High.", { loss: false }), ...chat("a").messages]
  const set = await source("set", [{ id: "masked", messages }, chat("b")])
  const out = scratch()
  const { stderr } = await trajmill(["convert", set, "--to", "llama-factory", "--out", out])
  expect([manifestOf(out).filtered, stderr]).toEqual([{ "masked-turn": 1 }, expect.stringContaining("--per-step")])
})

async function atRates(rates) {
  const rowAt = (rate, at) => ({
    ...chat(`r${at}`, [], "<video>When?"),
    videos: [{ video: ["a.png", "a.png"], sample_fps: rate }],
  })
  const file = await source("set", rates.map(rowAt))
  writeFile(join(dirname(file), "a.png"), await chart("a"))
  return file
}

it("gives each frame rate its own config and run, up to a limit", async () => {
  const out = await converted([await atRates([1, 0.5, 1])], "--to", "ms-swift")
  const runs = Array.from(cardOf(out).matchAll(/FPS=(\S+) .*?"\$PWD":(\S+)/gs), ([, rate, name]) => [rate, name])
  expect(runs).toEqual([
    ["0.5", "set.sft-frames-0_5fps"],
    ["1", "set.sft-frames-1fps"],
  ])
  expect(manifestOf(out).shards.map(({ rows }) => rows)).toEqual([1, 2])
  expect(cardOf(await converted([await atRates([1])], "--to", "ms-swift"))).toMatch(/FPS=1 .*:set\.sft-frames /s)
  const tooMany = await trajmill([
    "convert",
    await atRates(many(33, (at) => at + 1)),
    "--to",
    "ms-swift",
    "--out",
    scratch(),
  ])
  expect(tooMany.stderr).toContain("33 different rates")
})

it("begins a JSONL file for LLaMA-Factory where an image would come too late to be typed", async () => {
  const long = many(9, (at) => chat(`t${at}`, [], "Say it.", "word ".repeat(250_000)))
  const set = await source("set", [...long, chat("z", ["a.png"])])
  const out = await converted([set], "--to", "llama-factory", "--format", "jsonl")
  const { shards } = manifestOf(out)
  const texts = shards.map(({ path }) => fs.readFileSync(join(out, path), "utf8"))
  expect(texts.map((text) => text.includes("media/"))).toEqual([false, true])
  // `datasets` takes a file's types from its first 10 MB.
  expect(texts[1].length).toBeLessThan(10e6)
  const datasets = Object.values(JSON.parse(fs.readFileSync(join(out, "dataset_info.json"), "utf8")))
  expect(datasets.map(({ file_name }) => file_name)).toEqual(shards.map(({ path }) => path))
})
