import { execFileSync } from "node:child_process"
import { randomUUID } from "node:crypto"
import { appendFileSync, cpSync, readdirSync, statSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { chatServer } from "@trajmill/testkit/servers/chat"
import { s3Server, temporalServer } from "@trajmill/testkit/servers/external"
import { listen } from "@trajmill/testkit/servers/listen"
import { startRelay } from "@trajmill/testkit/servers/relay"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import {
  CLI,
  FEW,
  hashesOf,
  manifestOf,
  ROOT,
  scratch,
  snapshot,
  start,
  succeed,
  trajmill,
  writeFile,
  writeLines,
} from "./helpers.ts"
import { startHub } from "./hub-helpers.ts"
import { converted } from "./in-process.ts"
import { freshPrefix, hashesOn, useS3 } from "./s3-helpers.ts"
import { chat, source } from "./select-helpers.ts"
import { MARK_IMAGE, script } from "./step-helpers.ts"

const address = temporalServer("cluster runs")
const bucket = address && s3Server("a cluster run")

const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 100 })
const temporal = (...words) => execFileSync("temporal", [...words, "--address", address], { encoding: "utf8" })
const unitsIn = ({ log }, verb) => log.match(new RegExp(`(?<=^${verb} ).*(?=\\.$)`, "gm")) ?? []

/** A namespace for one test, so that no other's workers serve or are seen. */
function startCluster(shared = {}) {
  const namespace = randomUUID()
  temporal("operator", "namespace", "create", "--namespace", namespace)
  const env = { ...shared, TEMPORAL_NAMESPACE: namespace }
  const launch = (words, { cli = CLI, ...own } = {}) => {
    const running = {
      ...start(process.execPath, [cli, ...words, "--cluster", address], { env: { ...env, ...own } }),
      log: "",
    }
    running.child.stderr.on("data", (text) => (running.log += text))
    onTestFinished(() => running.child.kill("SIGKILL"))
    return running
  }
  return { namespace, env, launch, worker: (own) => launch(["worker", "--workers", "1"], own) }
}

async function finished({ done }) {
  const { status, stderr } = await done
  expect(status, stderr).toBe(0)
}

/** A copy of the built program, as a package manager would install it. */
function installedCopy() {
  const root = scratch("trajmill's")
  for (const part of ["dist", "package.json", "packages/temporal/dist", "packages/temporal/package.json"]) {
    cpSync(join(ROOT, part), join(root, part), { recursive: true })
  }
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"))
  return root
}

it("gives the command that installs the SDK where it is absent", async () => {
  const cli = join(installedCopy(), "dist/cli.js")
  const idle = await listen(() => {})
  onTestFinished(() => idle.close())
  for (const words of [["worker"], ["convert", "source", "--out", scratch()]]) {
    const { status, stderr } = await start(process.execPath, [cli, ...words, "--cluster", new URL(idle.url).host]).done
    expect([status, stderr]).toEqual([
      3,
      expect.stringMatching(/npm install --omit=dev --prefix '.*trajmill'\\''s\/packages\/temporal'\n$/),
    ])
  }
})

it("names an address that is malformed, or where no server is", async () => {
  const gone = await listen(() => {})
  await gone.close()
  for (const words of [["worker"], ["convert", "source", "--out", scratch()]]) {
    const malformed = await trajmill([...words, "--cluster", gone.url])
    expect([malformed.status, malformed.stderr]).toEqual([2, expect.stringContaining("HOST:PORT")])
    const absent = await trajmill([...words, "--cluster", new URL(gone.url).host])
    expect([absent.status, absent.stderr]).toEqual([
      3,
      expect.stringMatching(/cluster at 127.0.0.1:\d+: it cannot be reached/),
    ])
  }
})

it("plans a dry run without the cluster", async () => {
  const gone = await listen(() => {})
  await gone.close()
  const flags = ["--out", scratch(), "--dry-run", "--cluster", new URL(gone.url).host]
  expect((await succeed(["convert", await snapshot("vc-tooler"), ...flags])).steps[0].units).toBeGreaterThan(0)
})

describe.skipIf(!address)("a cluster", () => {
  it("runs a script only on a worker that allows it, with the bytes of one machine's run", async () => {
    const [file, mark] = [await source("set", [chat("a", ["a.png"])]), script(MARK_IMAGE)]
    const [command, out] = [["convert", file, ...mark.flags, "--out"], scratch()]
    const wary = startCluster()
    wary.worker()
    const refused = await wary.launch([...command, out]).done
    expect([refused.status, refused.stderr, mark.asked()]).toEqual([3, expect.stringContaining("--allow-scripts"), []])

    const trusting = startCluster()
    trusting.launch(["worker", "--workers", "1", "--allow-scripts"])
    await finished(trusting.launch([...command, out]))
    expect(hashesOf(out)).toEqual(hashesOf(await converted(file, ...mark.flags)))

    const count = "let count = 0\nexport default (row) => ({ ...row, domain: `n${++count}` })"
    const counting = ["--transform", writeFile(scratch("count.mjs"), count)]
    await finished(trusting.launch(["convert", file, ...counting, "--out", out]))
    expect(hashesOf(out)).toEqual(hashesOf(await converted(file, ...counting)))
  })

  it("asks, splits and pairs within one limit, with workers that allow no scripts", async () => {
    const judge = await chatServer(({ text }) => String(text.length % 3), 20)
    onTestFinished(() => judge.close())
    const rows = Array.from({ length: 24 }, (_, id) => ({
      id,
      question: `Tide ${id % 6}?`,
      response: "Low".repeat(id + 1) + "!".repeat(id / 6),
    }))
    const ask = {
      as: "score",
      model: "m",
      endpoint: judge.endpoint,
      prompt: "${reply}",
      schema: { type: "number" },
      concurrency: 3,
    }
    const steps = [
      { script: "same.mjs", concurrency: 2 },
      { ask },
      { "per-turn": null },
      { pairs: { group: "question", by: "extra.score" } },
    ]
    const list = writeFile(scratch("steps.yaml"), JSON.stringify(steps))
    writeFile(join(list, "../same.mjs"), "export default async (row) => row")
    const [file, out] = [writeLines(scratch("set.jsonl"), rows), scratch()]
    const cluster = startCluster()
    cluster.worker()
    await finished(cluster.launch(["convert", file, "--transform", list, "--cache-dir", scratch(), "--out", out]))
    expect([judge.questions.length, judge.mostInFlight <= 3, manifestOf(out).rows.written]).toEqual([24, true, 6])
    expect(hashesOf(out)).toEqual(hashesOf(await converted(file, "--transform", list, "--cache-dir", scratch())))
  })

  it("gives the bytes of one machine's run from three workers, one of them killed in a unit", async () => {
    const { env, publish } = await startHub()
    const names = ["openvistool", "vc-tooler", "onesearch"]
    const sources = await Promise.all(names.map(async (name) => publish(name, await snapshot(name)).source))
    const [alone, out] = [scratch(), scratch()]
    const command = ["convert", ...sources, "--split-by", "domain,modality", "--out"]
    await succeed([...command, alone], { env })

    const cluster = startCluster(env)
    const submitter = cluster.launch([...command, out])
    await until(() => expect(submitter.log).toMatch(/Waiting for workers, since this process runs no units itself/))
    // The first worker's Hub never answers, so it is in a unit when it is killed.
    const silent = await listen(() => {})
    onTestFinished(() => silent.close())
    const victim = cluster.worker({ HF_ENDPOINT: silent.url })
    await until(() => expect(unitsIn(victim, "Began")).toHaveLength(1))
    const others = [cluster.worker(), cluster.worker()]
    await until(() => expect(others.flatMap((worker) => unitsIn(worker, "Finished"))).not.toEqual([]))
    victim.child.kill("SIGKILL")

    await finished(submitter)
    expect(others.flatMap((worker) => unitsIn(worker, "Finished"))).toContain(unitsIn(victim, "Began")[0])
    expect(hashesOf(out)).toEqual(hashesOf(alone))
  })

  it("lets a killed submitter join the units that run, and keep those that ended without it", async () => {
    const { hub, env, publish } = await startHub()
    const [alone, out] = [scratch(), scratch()]
    const command = ["convert", publish("set", await snapshot("openvistool", FEW)).source, "--out"]
    const { work } = await succeed([...command, alone], { env })
    const gate = await startRelay(hub.endpoint)
    onTestFinished(() => gate.close())
    let open = () => {}
    const opened = new Promise((resolve) => (open = resolve))
    gate.fault = () => opened

    const cluster = startCluster(env)
    const worker = cluster.worker({ HF_ENDPOINT: gate.url })
    const running = () => temporal("workflow", "count", "--namespace", cluster.namespace)
    for (const _ of ["submits", "joins"]) {
      const submitter = cluster.launch([...command, out])
      await until(() =>
        expect([submitter.log, gate.requests.length > 0]).toEqual([expect.stringMatching(/1 worker with/), true]),
      )
      await until(() => expect(running()).toContain(`Total: ${work[0].units}\n`))
      submitter.child.kill("SIGKILL")
      await submitter.done
    }
    open()
    await until(() => expect(unitsIn(worker, "Finished")).toHaveLength(work[0].units))
    await finished(cluster.launch([...command, out]))
    const began = unitsIn(worker, "Began")
    expect(began).toEqual([...new Set(began)])
    expect(hashesOf(out)).toEqual(hashesOf(alone))
  })

  it("keeps a job from workers of another version, says so, and takes its units back on Ctrl-C", async () => {
    const other = installedCopy()
    symlinkSync(join(ROOT, "packages/temporal/node_modules"), join(other, "packages/temporal/node_modules"))
    appendFileSync(join(other, "dist/worker.js"), "// another build\n")
    const cluster = startCluster()
    const stranger = cluster.worker({ cli: join(other, "dist/cli.js") })
    const submitter = cluster.launch(["convert", await snapshot("vc-tooler", FEW), "--out", scratch()])
    await until(() =>
      expect(submitter.log).toMatch(/Waiting for workers.*\n1 worker refuses the job: .* needs version/),
    )
    submitter.child.kill("SIGINT")
    expect((await submitter.done).status).toBe(130)
    const running = ["workflow", "count", "--namespace", cluster.namespace, "--query", "ExecutionStatus='Running'"]
    await until(() => expect(temporal(...running)).toContain("Total: 0\n"))
    expect(unitsIn(stranger, "Began")).toEqual([])
  })

  it("keeps large results out of Temporal's history, which has a limit", async () => {
    const messages = [
      { role: "user", content: "Hello" },
      { role: "assistant", content: "Hi" },
    ]
    const source = writeLines(
      scratch("rows.jsonl"),
      Array.from({ length: 20_000 }, (_, id) => ({ id: String(id).padStart(130, "x"), messages })),
    )
    const out = scratch()
    const recipe = writeFile(
      scratch("trajmill.yaml"),
      JSON.stringify({ sources: { rows: source }, exports: [{ out }] }),
    )
    const cluster = startCluster()
    const worker = cluster.worker()
    await finished(cluster.launch(["run", recipe]))
    expect(hashesOf(out)).toEqual(hashesOf(await converted(source)))
    const receipts = join(out, ".trajmill/cache/receipts")
    expect(Math.max(...readdirSync(receipts).map((name) => statSync(join(receipts, name)).size))).toBeGreaterThan(
      500_000,
    )
    const id = `trajmill-${unitsIn(worker, "Finished")[0].replace(" unit ", "-")}`
    const described = temporal(
      "workflow",
      "describe",
      "--namespace",
      cluster.namespace,
      "--workflow-id",
      id,
      "--output",
      "json",
    )
    expect(Number(JSON.parse(described).workflowExecutionInfo.historySizeBytes)).toBeLessThan(4000)
  })

  it("names the worker and the cause when a unit cannot be done", async () => {
    const { hub, env, publish } = await startHub()
    const { source } = publish("set", await snapshot("vc-tooler", FEW))
    hub.tokens.add("hf_test")
    hub.repository("lab/set").access = { kind: "gated", tokens: ["hf_test"] }
    const cluster = startCluster(env)
    const worker = cluster.worker()
    const { status, stderr } = await cluster.launch(["convert", source, "--out", scratch()], { HF_TOKEN: "hf_test" })
      .done
    expect([status, stderr]).toEqual([
      3,
      expect.stringMatching(`The worker ${worker.child.pid}@.*the dataset is gated`),
    ])
  })

  it.skipIf(!bucket)("works through a bucket alone", async () => {
    useS3(bucket)
    const [folder, staged, out] = [await snapshot("onesearch", FEW), freshPrefix(), freshPrefix()]
    await succeed(["convert", folder, "--out", staged])
    const cluster = startCluster()
    cluster.worker()
    await finished(cluster.launch(["convert", staged, "--out", out, "--media", "pack"]))
    expect(await hashesOn(out)).toEqual(hashesOf(await converted(await converted(folder), "--media", "pack")))
  })

  it.each([
    [{ TEMPORAL_NAMESPACE: "absent" }, /has no namespace "absent"/],
    [{ TEMPORAL_TLS: "true" }, /cannot be reached.*TEMPORAL_TLS/],
  ])("follows %o", async (env, message) => {
    const { status, stderr } = await trajmill(["worker", "--cluster", address], { env })
    expect([status, stderr]).toEqual([3, expect.stringMatching(message)])
  })
})
