import { dirname, join } from "node:path"
import { chatServer } from "@trajmill/testkit/servers/chat"
import { expect, it, onTestFinished } from "vitest"
import { fileNameOf, pageAt, pathWithCommand } from "./docs-support.ts"
import { manifestOf, readLines, rowsOf, scratch, start, trajmill, writeFile } from "./helpers.ts"

/** The guide as one shell script, which saves each named file and runs each command. */
function scriptOf(guide) {
  const steps = Array.from(guide.matchAll(/^```(\w+)\n(.*?)^```/gms), ([, language, text]) => {
    const name = fileNameOf(text)
    return language === "sh" ? text : name ? `cat > ${name} <<'END'\n${text}END\n` : ""
  })
  return steps.join("")
}

it("the guide's commands make an SFT set, RL tasks and the best rollouts, which agree", async () => {
  const cwd = dirname(scratch())
  const script = scriptOf(pageAt("docs/guide.md"))
  const judge = await chatServer(({ text }) =>
    JSON.stringify({ right: /^Reference: (.*)\nReply: <answer>\1</m.test(text) }),
  )
  onTestFinished(() => judge.close())
  const env = { PATH: pathWithCommand(), OPENAI_BASE_URL: judge.endpoint }
  const done = await start("sh", ["-ec", script], { cwd, env }).done
  expect(done.status, done.stderr).toBe(0)
  expect(done.stdout).toMatch(/The guide does a whole project .*docs\/guide\.md/)
  expect(done.stdout).toMatch(/tokens +rows +loss +other text +tool lists +vision\n +openvistool +60 /)

  const at = (...names) => join(cwd, "trajmill-demo", ...names)
  const [sft, rl, test, second] = await Promise.all(
    ["sft", "rl", "test", "sft-2"].map((name) => rowsOf(at("out", name))),
  )
  const prompts = [...sft.map(({ messages }) => messages[0]), ...rl.map(({ prompt }) => prompt[0])]
  expect(new Set(prompts.map(({ content }) => content)).size).toBe(1)
  const tools = [...sft.map((row) => row.tools), ...rl.map((row) => row.extra_info.tools)]
  expect(new Set(tools.flatMap((list) => JSON.parse(list).map((tool) => (tool.function ?? tool).name)))).toEqual(
    new Set(["image_zoom_in_tool"]),
  )
  expect(new Set(sft.map(({ id }) => id.split("/")[0]))).toEqual(new Set(["openvistool", "vc-tooler", "mine"]))
  for (const name of ["sft", "rl", "test"]) expect(manifestOf(at("out", name)).filtered["exclude-ids"]).toBe(10)

  const trained = JSON.stringify([sft, rl].map((rows) => rows.map(({ images }) => images[0])))
  expect(test.length).toBeGreaterThan(0)
  expect(test.filter(({ media }) => trained.includes(media[0].sha256))).toEqual([])
  for (const { images, extra_info } of rl)
    expect(extra_info.tools_kwargs.image_zoom_in_tool.create_kwargs).toEqual(images[0])

  const solved = readLines(at("rollouts.jsonl")).filter(({ messages }) => !messages.at(-1).content.includes("cannot"))
  expect(done.stdout.match(/(?<=^ +ask +)\d+(?= requests)/gm)).toEqual([`${judge.questions.length}`, "0", "0"])
  const firsts = solved.filter(({ task }, place) => task !== solved[place - 1]?.task)
  expect(firsts.length).toBeGreaterThan(rl.length / 2)
  expect(second.map(({ id }) => id)).toEqual(firsts.map(({ id }) => `rollouts/${id}`))

  const passesOf = (task) => solved.filter((rollout) => rollout.task === task).length
  const sometimes = firsts.filter(({ task }) => passesOf(task) < 4)
  const [middling, pairs] = await Promise.all(["middling", "dpo"].map((name) => rowsOf(at("out", name))))
  expect(sometimes.length).toBeGreaterThan(0)
  expect(middling.map(({ kind, extra }) => [kind, extra.task, extra.solved.mean])).toEqual(
    sometimes.map(({ task }) => ["task", task, passesOf(task) / 4]),
  )
  expect(pairs.map(({ id, rejected_messages }) => [id, rejected_messages.at(-1).content])).toEqual(
    sometimes.map(({ id }) => [`rollouts/${id}`, "<answer>I cannot tell</answer>"]),
  )
})

it("-h is short and has examples", async () => {
  const { stdout } = await trajmill(["convert", "-h"])
  expect(stdout.split("\n").length).toBeLessThan(45)
  expect(stdout).toMatch(/--out <DIR>.*Examples:\n {2}trajmill convert .*--help lists \d+ more/s)
})

it("flags say what a recipe's best-of, where and columns do, and the summary counts records", async () => {
  const turns = ["user", "assistant", "user", "assistant"].map((role) => ({ role, content: "Yes" }))
  const rows = [1, 3, 2, 4].map((score) => JSON.stringify({ id: `r${score}`, score, messages: turns }))
  const out = scratch()
  const { stdout, stderr } = await trajmill([
    ...["convert", writeFile(scratch("set.jsonl"), rows.join("\n")), "--out", out, "--to", "ms-swift", "--per-step"],
    ...[
      "--where",
      "extra.score < 4",
      "--where",
      "turns > 1",
      "--best-of",
      "group=[source, domain],by=extra.score,keep=2",
    ],
    ...["--columns", "meta.checked=true", "--columns", "meta.score=${extra.score}"],
  ])
  expect(stdout, stderr).toMatch(/^Wrote 2 rows as 4 records/)
  expect((await rowsOf(out)).map(({ meta }) => meta)).toEqual(
    [3n, 3n, 2n, 2n].map((score) => ({ checked: true, score })),
  )
})
