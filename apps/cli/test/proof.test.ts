import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import { parse } from "yaml"
import {
  CLI,
  editLines,
  FEW,
  filesOf,
  hashesOf,
  manifestOf,
  ROOT,
  readLines,
  scratch,
  snapshot,
  stampsOf,
  start,
  succeed,
  trajmill,
  writeFile,
  writtenSince,
} from "./helpers.ts"
import { startHub } from "./hub-helpers.ts"
import { converted } from "./in-process.ts"

function flipByte(file, at = 100) {
  const bytes = readFileSync(file)
  bytes[at] ^= 1
  writeFileSync(file, bytes)
}

async function faultsOf(out, ...flags) {
  const { status, stdout } = await trajmill(["verify", out, "--json", ...flags])
  const files = JSON.parse(stdout).faults.map(({ file }) => file)
  expect(status).toBe(files.length > 0 ? 1 : 0)
  return files
}

describe("verify", () => {
  it.each([
    [[], "media/"],
    [["--media", "pack", "--shard-size", "40kB"], "packs/"],
    [["--to", "openvistool"], "images/"],
  ])("names each damaged file, and after --repair the next run mends them: %j", async (flags, folder) => {
    const source = await snapshot("openvistool", FEW)
    const out = await converted(source, ...flags)
    const clean = hashesOf(out)
    expect(await faultsOf(out, "--full")).toEqual([])

    const [shard] = manifestOf(out).shards
    const [lost, cut, flipped] = filesOf(out).filter((path) => path.startsWith(folder))
    rmSync(join(out, lost))
    truncateSync(join(out, cut), 50)
    for (const path of [flipped, shard.path]) flipByte(join(out, path))
    const damaged = [shard.path, lost, cut, flipped]
    expect(await faultsOf(out)).toEqual([lost, cut])
    expect(await faultsOf(out, "--sample", "100%")).toEqual(damaged)
    expect(await faultsOf(out, "--full", "--repair")).toEqual(damaged)

    const stamps = stampsOf(out)
    await succeed(["convert", source, "--out", out, ...flags])
    expect(writtenSince(stamps, out).filter((path) => path !== "manifest.json")).toEqual(damaged)
    expect(hashesOf(out)).toEqual(clean)
  })

  it("reads as many files as the sample asks, and sees a stray shard, a damaged index and false totals", async () => {
    const out = await converted(await snapshot("vc-tooler"))
    expect((await succeed(["verify", out, "--sample", "7"])).hashedFiles).toBe(7)
    const manifest = manifestOf(out)
    writeFile(join(out, "data/vc-tooler/old.parquet"), "")
    flipByte(join(out, manifest.index.rows.path))
    writeFile(join(out, "manifest.json"), JSON.stringify({ ...manifest, rows: { ...manifest.rows, read: 41 } }))
    expect(await faultsOf(out)).toEqual(["data/vc-tooler/old.parquet", manifest.index.rows.path, "manifest.json"])
  })

  it("checks referenced media in its source", async () => {
    const source = await snapshot("openvistool", FEW)
    const out = await converted(source, "--media", "reference")
    const [path] = readLines(join(source, "data/chart.jsonl"))[0].images
    flipByte(join(source, path))
    expect(await faultsOf(out)).toEqual([])
    expect(await faultsOf(out, "--full")).toEqual([`openvistool:${path}`])
  })

  it.each([
    ["openvistool", /^images\//],
    ["vc-tooler", /\.parquet$/],
    ["onesearch", /single_image.*\.zip$/],
  ])("sees without --full that media which lay in %s is cut short or gone", async (name, holder) => {
    const source = await snapshot(name, FEW)
    const out = await converted(source, "--media", "reference")
    expect(await faultsOf(out)).toEqual([])
    const path = filesOf(source).find((file) => holder.test(file))
    for (const harm of [(file) => truncateSync(file, 20), rmSync]) {
      harm(join(source, path))
      expect(await faultsOf(out)).toContain(`${name}:${path}`)
    }
    rmSync(source, { recursive: true })
    expect(await faultsOf(out)).toContain(`${name}:${path}`)
  })
})

describe("diff", () => {
  it("lists rows, fields, media and drift against a small saved copy", async () => {
    const source = await snapshot("openvistool")
    const [out, saved] = [await converted(source), scratch("saved")]
    for (const name of ["manifest.json", "index"]) cpSync(join(out, name), join(saved, name), { recursive: true })
    expect((await trajmill(["diff", saved, out, "--exit-code"])).status).toBe(0)

    let ids
    editLines(join(source, "data/table.jsonl"), (rows) => {
      ids = rows.map(({ id }) => `openvistool/${id}`)
      rows[0].messages.at(-1).content = "Another answer."
      rows[1].images[0] = rows[2].images[0]
      rows.splice(3, 1, { ...rows[4], id: "<b>|new" }, { ...rows[4], id: "newer" })
    })
    const before = filesOf(join(out, "media"))
    await succeed(["convert", source, "--out", out])
    const difference = await succeed(["diff", saved, out])
    expect(difference.rows).toMatchObject({
      added: ["openvistool/<b>|new", "openvistool/newer"],
      removed: [ids[3]],
      changed: [
        { id: ids[0], fields: ["messages"] },
        { id: ids[1], fields: expect.arrayContaining(["media"]) },
      ],
      unchanged: 57,
    })
    const gone = before.filter((path) => !existsSync(join(out, "media", path))).map((path) => path.slice(3, 67))
    expect(difference.media.removed.items.sort()).toEqual(gone)
    expect(difference.counts).toContainEqual({ name: "rows.written", old: 60, new: 61 })

    const markdown = await trajmill(["diff", join(saved, "manifest.json"), out, "--markdown", "--exit-code"])
    expect(markdown).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("| openvistool/&#60;b&#62;&#124;new |"),
    })
    const embedded = await succeed(["diff", out, await converted(source, "--media", "embed")])
    expect(embedded.schema).toContainEqual({ name: "rows.images[]", old: null, new: "image" })
  })

  it("never saves over a whole dataset", async () => {
    const out = await converted(await snapshot("vc-tooler"))
    expect(await trajmill(["diff", out, out, "--save"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not a saved copy"),
    })
  })
})

it("runs the scheduled workflow twice on what it keeps, and the second run writes nothing", async () => {
  const { env, jobs } = parse(readFileSync(join(ROOT, "examples/workflows/re-export.yml"), "utf8"))
  const disk = dirname(scratch())
  const onDisk = (text) => text.replaceAll("/srv/trajmill", disk)
  for (const [name, folder] of [
    ["openvistool", "OpenVisTool-42K"],
    ["vc-tooler", "VC-Tooler-SFT"],
    ["onesearch", "OneSearch-VL-RL-10K"],
  ]) {
    cpSync(await snapshot(name), join(disk, "snapshots", folder), { recursive: true })
  }
  const recipe = onDisk(readFileSync(join(ROOT, "examples/re-export.yaml"), "utf8"))
    .replace("42048", "60")
    .replace("49164", "40")
    .replace("10059", "16")

  const { hub, writerEnv } = await startHub()
  const HUB_DATASET = "hf://datasets/lab/nightly"
  const runJob = async () => {
    const [cwd, bin] = [dirname(writeFile(scratch("trajmill.yaml"), recipe)), scratch("bin")]
    mkdirSync(bin)
    symlinkSync(CLI, join(bin, "trajmill"))
    const variables = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, onDisk(value)]))
    const given = {
      ...variables,
      ...writerEnv,
      HUB_DATASET,
      PATH: `${bin}:${process.env.PATH}`,
      GITHUB_STEP_SUMMARY: join(cwd, "summary.md"),
    }
    for (const { run } of jobs.export.steps.filter(({ run, name }) => run && name !== "Install")) {
      const { status, stderr } = await start("bash", ["-eo", "pipefail", "-c", run], { cwd, env: given }).done
      expect(status, stderr).toBe(0)
    }
    expect(filesOf(join(cwd, jobs.export.steps.at(-1).with.path))).toEqual(
      expect.arrayContaining(["diff.md", "publish.json", "run.json", "verify.json"]),
    )
    return readFileSync(given.GITHUB_STEP_SUMMARY, "utf8")
  }
  expect(await runJob()).toContain("116 added")
  const stamps = stampsOf(onDisk(env.DATASET))
  const published = () => [...hub.repository("lab/nightly").at("main").files.keys()]
  expect(published().sort()).toEqual([".gitattributes", ...Object.keys(stamps)])
  hub.requests.length = 0
  expect(await runJob()).toContain("Dataset unchanged")
  expect(hub.requests.filter(({ received }) => received > 0)).toEqual([])
  expect(stampsOf(onDisk(env.DATASET))).toEqual(stamps)
})
