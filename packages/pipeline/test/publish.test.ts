import * as fs from "node:fs"
import { join } from "node:path"
import { inline } from "@trajmill/engine/inline"
import { Storages } from "@trajmill/io/open/storages"
import { publish } from "@trajmill/store/publish/publish"
import { verify } from "@trajmill/store/verify"
import { filesIn } from "@trajmill/testkit/hub/repository"
import * as Effect from "effect/Effect"
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest"
import { parse } from "yaml"
import { commitsFor, FILES_PER_COMMIT } from "../../store/src/publish/commits.ts"
import { requireWithinLimits } from "../../store/src/publish/limits.ts"
import { hubLicencesOf, sizeCategoryOf } from "../src/commit/hub-labels.ts"
import { TOKEN, useHub } from "./hub-support.ts"
import { edit, fresh, pictured, put } from "./inputs-support.ts"
import { sourceVersions } from "./versions.ts"
import { convertWith, watchedStorages } from "./watched-storage.ts"

// Pauses between tries are cut short.
vi.mock("effect/Schedule", async (original) => {
  const Schedule = await original()
  return { ...Schedule, jitteredWith: () => Schedule.delayed(() => "1 millis") }
})
vi.hoisted(() => vi.resetModules())
afterAll(() => {
  vi.doUnmock("effect/Schedule")
  vi.resetModules()
})

const TO = "hf://datasets/lab/set"
let hub
let earlier
let later

async function converted(source, options = {}) {
  const out = fresh("out")
  expect(await convertWith(watchedStorages(), { sources: [`set=${source}`], out, ...options })).toHaveProperty("shards")
  return out
}

const inProcess = (effect, storages = new Storages()) =>
  Effect.runPromise(Effect.merge(Effect.provide(effect, inline(storages)))).catch(() => "stopped")
const published = (folder, more = {}, storages = undefined) => inProcess(publish({ folder, to: TO, ...more }), storages)

const datasetIn = (folder) => Object.fromEntries(Object.entries(filesIn(folder)).filter(([path]) => path[0] !== "."))
const filesAt = (revision = "main", name = "lab/set") =>
  Object.fromEntries([...hub.repository(name).at(revision).files].map(([path, { content }]) => [path, content]))
/** A published card has other code than the folder's, and the same header, which lists the shards. */
const textOf = (path, text) => (path === "README.md" && text.split(/^---$/m)[1]) || text
const textsOf = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, textOf(path, bytes.toString("latin1"))]))
const writes = () => hub.requests.filter(({ method }) => method === "POST" || method === "PUT")
const isCommit = ({ path }) => path.includes("/commit/")

function expectOnly(folder, name = "lab/set") {
  const { ".gitattributes": _, ...files } = filesAt("main", name)
  expect(textsOf(files)).toEqual(textsOf(datasetIn(folder)))
}

/** Each commit has all of one of the datasets, or as long as there has been none, nothing that would load. */
function expectWhole(folders, name = "lab/set") {
  const datasets = folders.map((folder) => textsOf(datasetIn(folder)))
  let hadOne = false
  for (const id of hub.repository(name).history) {
    const files = textsOf(filesAt(id, name))
    hadOne ||= "manifest.json" in files
    if (hadOne) expect(files).toMatchObject(datasets.find((one) => one["manifest.json"] === files["manifest.json"]))
    else if (Object.keys(files).length > 1) expect(files["README.md"]).toContain("the-upload-is-not-finished")
  }
}

/** Ends a run at its nth request as a kill would, with that request lost or carried out. Says whether it got so far. */
async function killedAt(nth, folder, fault, to = TO) {
  const storages = new Storages()
  let seen = 0
  hub.fault = () => {
    if (++seen < nth) return undefined
    storages.cancellation.cancel()
    return seen === nth ? fault : { status: 500 }
  }
  await published(folder, { to }, storages)
  hub.fault = () => undefined
  return seen >= nth
}

beforeAll(async () => {
  earlier = await converted(pictured(fresh(), 2))
  later = await converted(pictured(fresh(), 2, 1))
})
beforeEach(async () => {
  hub = await useHub()
})

it("makes a private repository that passes verify at each commit, and then sends only what it lacks", async () => {
  expect(await published(earlier)).toMatchObject({ created: "private", commits: 2, removed: [] })
  expect(hub.repository("lab/set").access.kind).toBe("private")
  expectOnly(earlier)

  hub.requests.length = 0
  const [before, after] = [datasetIn(earlier), datasetIn(later)]
  const report = await published(later)
  expect(report.sent.map(({ path }) => path).sort()).toEqual(
    Object.keys(after)
      .filter((path) => !before[path]?.equals(after[path]))
      .sort(),
  )
  expect(report.removed.sort()).toEqual(
    Object.keys(before)
      .filter((path) => !after[path])
      .sort(),
  )
  // The new shard and the new image.
  expect(writes().filter(({ method }) => method === "PUT")).toHaveLength(2)
  expectOnly(later)
  const { history } = hub.repository("lab/set")
  expect([history.length, report.commit]).toEqual([6, history[5]])
  for (const id of history.slice(2))
    expect(await inProcess(verify({ folder: `${TO}@${id}`, full: true }))).toMatchObject({ ok: true, faults: [] })

  hub.requests.length = 0
  expect(await published(later)).toMatchObject({ commits: 0, sent: [], commit: report.commit })
  expect([writes(), hub.requests.filter(({ bytes }) => bytes > 0)]).toEqual([[], []])
})

describe.each([
  ["before the Hub acts", { status: 500 }],
  ["after the Hub acts", "lose-answer"],
])("killed at each request in turn, %s", (_, fault) => {
  it.each(["a new repository", "another dataset"])("leaves each commit whole, and goes on over %s", async (over) => {
    let nth = 0
    for (let wasKilled = true; wasKilled; ) {
      hub = await useHub()
      hub.uploads.partBytes = 9000
      if (over === "another dataset") hub.repository("lab/set").commit(datasetIn(earlier))
      wasKilled = await killedAt(++nth, later, fault)
      expect(await published(later)).toMatchObject({ ok: true })
      expectWhole([earlier, later])
      expectOnly(later)
      const uploads = writes().filter(({ path, status }) => path.endsWith("/0") && status === 200)
      expect(new Set(uploads.map(({ path }) => path)).size).toBe(uploads.length)
    }
    expect(nth).toBeGreaterThan(12)
  })
})

it.each([1, 2, 3])("removes what was left by an upload of another dataset, killed after commit %i", async (nth) => {
  const third = await converted(pictured(fresh(), 1, 7))
  hub.repository("lab/set").commit(datasetIn(earlier))
  for (const folder of [later, third]) {
    hub.requests.length = 0
    hub.fault = (request) => (isCommit(request) && writes().filter(isCommit).length > nth ? { status: 400 } : undefined)
    await published(folder)
  }
  hub.fault = () => undefined
  await published(earlier)
  expectWhole([earlier, later, third])
  expectOnly(earlier)
})

it("replaces files with fixed names together with the manifest", async () => {
  const { earlier: first, edited } = await sourceVersions()
  const folders = [await converted(first, { to: "openvistool" }), await converted(edited, { to: "openvistool" })]
  for (const folder of folders) await published(folder)
  expect(Object.keys(filesAt())).toContain("data/version0.jsonl")
  expectWhole(folders)
  expectOnly(folders[1])
})

describe("many files", () => {
  const commitsOf = (paths, bytes) => {
    const ahead = paths.map((path) => ({ path, bytes }))
    const work = { ahead, together: [], stale: paths, inTransit: [], has: () => true }
    return commitsFor({}, work, FILES_PER_COMMIT).length
  }
  const names = (count, extension) => Array.from({ length: count }, (_, at) => `media/${at}.${extension}`)

  it("go in commits of a thousand, and in smaller ones if the commit itself must carry them", () => {
    expect(commitsOf(names(30_000, "png"), 500_000)).toBe(30 + 30)
    expect(commitsOf(names(1000, "jsonl"), 500_000)).toBe(5 + 1)
  })

  it("go in smaller commits once the Hub runs out of time for one", async () => {
    const many = await converted(pictured(fresh(), 130, 10))
    // The client announces a commit's files a hundred at a time.
    let hundreds = 0
    hub.fault = (request) => {
      if (request.path.includes("/preupload/")) hundreds++
      if (!isCommit(request)) return undefined
      const isLarge = hundreds > 1
      hundreds = 0
      return isLarge ? { status: 504 } : undefined
    }
    expect(await published(many)).toMatchObject({ ok: true, commits: 4 })
    expectWhole([many])
    expectOnly(many)
  })
})

describe("the quota of commits", () => {
  const refusal = (wait) => ({
    status: 429,
    headers: { ratelimit: '"api";r=977;t=188' },
    body: JSON.stringify({
      error: `Too many commits for ${TOKEN} (128 per hour). You can retry this action in ${wait}.`,
    }),
  })
  function overheard(act = () => {}) {
    const said = vi.spyOn(console, "error").mockImplementation(act)
    onTestFinished(() => said.mockRestore())
    return said.mock.calls
  }

  it("is waited out, with a notice in the Hub's words", async () => {
    const said = overheard()
    hub.commitQuota = { commits: 1, seconds: 1 }
    expect(await published(earlier)).toMatchObject({ ok: true, commits: 2 })
    expect(said).toEqual([[expect.stringMatching(/rate limit for repository commits \(1 per hour\).*Waiting \d s/)]])
    expect(writes().filter(({ status }) => status === 429)).toHaveLength(1)
    expectOnly(earlier)
  })

  it.each([
    [refusal("about 1 hour"), /Too many commits for … .*Waiting 60 min/],
    [{ status: 429, body: "Too many commits (128 per hour). Retry after 90 seconds." }, /Waiting 90 s/],
    [{ status: 429, body: "Too many commits. Please try again in 12 minutes." }, /Waiting 12 min/],
    [{ status: 429, body: "You hit the quota of 1000 api requests per 5 minutes period." }, /Waiting 5 min/],
    [{ status: 429, body: "Too many commits (128 per hour).", headers: { "retry-after": "7" } }, /Waiting 7 s/],
  ])("is waited out for as long as the Hub says (%#)", async (answer, notice) => {
    const storages = new Storages()
    const said = overheard(() => storages.cancellation.cancel())
    hub.fault = (request) => (isCommit(request) ? answer : undefined)
    await published(earlier, {}, storages)
    expect(said).toEqual([[expect.stringMatching(notice)]])
  })

  it("is not waited out for a day", async () => {
    hub.fault = (request) => (isCommit(request) ? refusal("about 24 hours") : undefined)
    expect((await published(earlier)).message).toMatch(/Too many commits for … .*24 hours.*same command later/)
  })
})

it("goes on through errors, lost answers, expired addresses and other people's commits", async () => {
  hub.uploads.partBytes = 4000
  await published(earlier)
  const met = new Map()
  hub.fault = (request) => {
    const step = request.method === "PUT" ? "put" : `${request.method} ${request.path}`
    const count = met.set(step, (met.get(step) ?? 0) + 1).get(step)
    if (step === "put" && count === 3) hub.expireAddresses()
    if (isCommit(request) && count === 4) hub.repository("lab/set").commit({ ...filesAt(), "notes.txt": "Mine" })
    return count === 1 ? { status: 503 } : count % 2 === 0 && count < 8 ? "lose-answer" : undefined
  }
  expect(await published(later)).toMatchObject({ ok: true })
  expect(writes().map(({ status }) => status)).toEqual(expect.arrayContaining([403, 412, 503]))
  expectWhole([earlier, later])
  expect(Object.keys(filesAt()).sort()).toEqual(
    [".gitattributes", "notes.txt", ...Object.keys(datasetIn(later))].sort(),
  )
})

it("stops when someone else publishes in the meantime, and leaves their dataset", async () => {
  hub.repository("lab/set").commit({ ".gitattributes": "" })
  hub.fault = (request) => {
    if (isCommit(request) && writes().filter(isCommit).length === 2)
      hub.repository("lab/set").commit({ ...filesAt(), ...datasetIn(earlier) })
  }
  expect((await published(later)).message).toContain("someone else replaced manifest.json")
  expect(textsOf(filesAt())).toMatchObject(textsOf(datasetIn(earlier)))
})

it("gives up on a branch that never holds still", async () => {
  hub.repository("lab/set").commit({ ".gitattributes": "" })
  hub.fault = (request) => void (isCommit(request) && hub.repository("lab/set").commit(filesAt()))
  expect((await published(later)).message).toMatch(/makes no headway \(A commit has happened since/)
})

it("lists in a dry run what it then sends, and writes nothing", async () => {
  vi.stubEnv("HF_TOKEN", "")
  expect(await published(earlier, { dryRun: true, public: true })).toMatchObject({ created: "public", commits: 2 })
  hub.repository("lab/set").commit(datasetIn(earlier))
  const { sent, removed, commits } = await published(later, { dryRun: true })
  expect([writes(), removed.length > 0]).toEqual([[], true])
  vi.stubEnv("HF_TOKEN", TOKEN)
  expect(await published(later)).toMatchObject({ sent, removed, commits })
})

it("makes a public repository when told to, writes to a branch, and sends the token though reads may not", async () => {
  vi.stubEnv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
  const { commit } = await published(earlier, { public: true })
  expect(hub.repository("lab/set").access).toBeUndefined()
  hub.repository("lab/set").commit(filesAt(), "team/next")
  await published(later, { to: `${TO}@team%2Fnext` })
  expect(hub.repository("lab/set").at("main").id).toBe(commit)
  expect(textsOf(filesAt("team/next"))).toMatchObject(textsOf(datasetIn(later)))
})

describe("refusals", () => {
  const copyOf = (folder, copy = fresh("out")) => fs.cpSync(folder, copy, { recursive: true }) ?? copy
  const shardOf = (folder) =>
    join(
      folder,
      Object.keys(datasetIn(folder)).find((path) => path.startsWith("data/")),
    )

  it.each([
    [{ to: "lab/set" }, /is named as hf:\/\/datasets\/OWNER\/NAME/],
    [{ to: `${TO}/folder` }, /leave out the path/],
    [{ to: `${TO}@${"a".repeat(40)}` }, /Name a branch/],
    [{ to: `${TO}@next` }, /was not found/],
    [{ folder: "." }, /is not a trajmill dataset/],
  ])("explains %o", async (request, message) => {
    expect([(await published(earlier, request)).message, writes()]).toEqual([expect.stringMatching(message), []])
  })

  it.each([
    [{ "README.md": "My card" }, "README.md"],
    [{ LICENSE: "", "train.csv": "a,b" }, "train.csv"],
    [{ "manifest.json": "{}" }, "manifest.json"],
  ])("leaves a repository that has %o", async (files, path) => {
    hub.repository("lab/set").commit(files)
    expect((await published(earlier)).message).toContain(`has a file ${path} that trajmill did not write`)
    expect(writes()).toEqual([])
  })

  it.each([
    ["a damaged shard", (out) => edit(shardOf(out), (bytes) => bytes.reverse()), /does not match its checksum/],
    ["a lost shard", (out) => fs.rmSync(shardOf(out)), /is missing/],
    ["an unfinished commit", (out) => put(join(out, ".trajmill/journal/a"), '{"path":"README.md"}'), /being replaced/],
  ])("commits nothing of a dataset with %s", async (_, spoil, message) => {
    hub.repository("lab/set").commit(datasetIn(earlier))
    const out = copyOf(later)
    spoil(out)
    expect((await published(out)).message).toMatch(message)
    expect(hub.repository("lab/set").history).toHaveLength(1)
  })

  it("refuses media that lies only on this machine", async () => {
    const out = await converted(pictured(fresh(), 1), { media: "reference" })
    expect((await published(out)).message).toMatch(/only refers to media in .*--media pack/)
  })

  it.each([
    "Private repository storage limit reached, please upgrade your plan to increase your private storage limit",
    "Your storage patterns tripped our internal systems!",
  ])("does not blame the token for %j", async (message) => {
    hub.fault = ({ path }) => (path.endsWith("/batch") ? { status: 403, body: JSON.stringify({ message }) } : undefined)
    const failure = (await published(earlier)).message
    expect(failure).toContain(`(${message}). The account has no storage left`)
    expect(failure).not.toContain("token")
  })

  it("says what is wrong with a token, and never the token or a signed address", async () => {
    const failure = async () => (await published(earlier)).message
    hub.writers.clear()
    expect(await failure()).toMatch(/403 \(You must use a write token.*token in HF_TOKEN may write/)
    const error = `Bad header "Bearer ${TOKEN}" for https://storage.test/a?signature=secret`
    hub.fault = ({ method }) => (method === "POST" ? { status: 400, body: JSON.stringify({ error }) } : undefined)
    expect(await failure()).toMatch(/400 \(Bad header "Bearer …" for https:\/\/storage.test\/a\)/)
    hub.tokens.clear()
    expect(await failure()).toMatch(/token in HF_TOKEN is not authorised: it is wrong/)
    vi.stubEnv("HF_TOKEN", "")
    expect(await failure()).toMatch(/needs a token that may write/)
  })
})

describe("the Hub's limits", () => {
  const many = (count, pathOf) => Array.from({ length: count }, (_, at) => ({ path: pathOf(at), bytes: 1 }))
  const loose = (count) => many(count, (at) => `media/${at % 256}/${at}.png`)
  const manifestOf = (more) => ({ ...JSON.parse(datasetIn(earlier)["manifest.json"]), ...more })
  const shards = many(10_001, (at) => `data/set/${at}.parquet`)

  it.each([
    [{}, loose(100_001), [], /100,001 files, and the Hub takes 100,000. .*--media embed or --media pack/],
    [{ target: "verl" }, loose(100_001), [], /with --media embed, which/],
    [{ target: "openvistool" }, many(10_001, (at) => `images/${at}`), [], /10,001 names in images\/.*--media pack/],
    [{ shards }, shards, [], /10,001 names in data\/set\/.*larger --shard-size/],
    [{}, loose(100_000), ["old"], /With the 1 other file there/],
    [{}, [{ path: "a", bytes: 501e9 }], [], /smaller --shard-size/],
  ])("name what would fit (%#)", (more, files, beside, message) => {
    expect(() => requireWithinLimits(TO, manifestOf(more), files, beside)).toThrow(message)
  })

  it("are checked before any write", async () => {
    hub.pageSize = 20_000
    const crowd = many(10_000, (at) => `index/${at}`).map(({ path }) => [path, ""])
    hub.repository("lab/set").commit(Object.fromEntries(crowd))
    expect([(await published(earlier)).message, writes()]).toEqual([expect.stringContaining("names in index/"), []])
  })
})

describe("the card", () => {
  it("has the labels that the Hub searches by", async () => {
    const out = await converted(pictured(fresh(), 1), { licence: { set: "CC-BY-4.0" } })
    expect(parse(datasetIn(out)["README.md"].toString().split(/^---$/m)[1])).toMatchObject({
      license: "cc-by-4.0",
      task_categories: ["image-text-to-text"],
      size_categories: ["n<1K"],
      tags: ["agent", "image", "trajmill"],
    })
  })

  it.each([
    ["unknown", "unknown"],
    ["(MIT OR Apache-2.0) AND GPL-3.0-or-later", "mit apache-2.0 gpl-3.0"],
    ["ODC-By-1.0", "odc-by"],
    ["CC-BY-1.0", "other"],
    ["LicenseRef-Mine", "other"],
    ["Apache-2.0 WITH LLVM-exception", "other"],
  ])("gives %s as %s", (licence, names) => expect(hubLicencesOf(licence).join(" ")).toBe(names))

  it("names sizes as the Hub does", () => {
    expect([0, 999, 1000, 430_000, 1e6].map(sizeCategoryOf).join(" ")).toBe("n<1K n<1K 1K<n<10K 100K<n<1M 1M<n<10M")
  })
})
