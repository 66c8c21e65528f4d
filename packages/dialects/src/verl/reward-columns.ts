import { hash } from "node:crypto"
import { memberTexts, objectText } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import type { Columns } from "@trajmill/io/tables/columns"
import type { Trajectory } from "@trajmill/model/trajectory"
import { answerJson } from "../conversation/accepted-answers.ts"
import type { OwnColumns, RenderContext, Table } from "../exporter.ts"
import { JUDGE_COLUMNS, judgeFields } from "../trainer/judge.ts"
import { printedColumns, withStoredPaths } from "../trainer/own-columns.ts"

// What verl's scorers and tool loops read beside a prompt.

export const REWARD_COLUMNS = {
  reward_model: { struct: { style: "string", ground_truth: "string" } },
  extra_info: { struct: { index: "int64", ...JUDGE_COLUMNS, tools: "string" } },
} satisfies Columns

/** `data_source` chooses the scorer, so a row that came with one keeps it. */
function dataSourceOf({ targets, source }: Trajectory): string {
  const given = memberTexts(targets?.extra ?? "{}").get("data_source")
  return given?.startsWith('"') ? JSON.parse(given) : source
}

export const rewardFields = (row: Trajectory, context: RenderContext) => ({
  data_source: dataSourceOf(row),
  reward_model: { style: "rule", ground_truth: row.targets?.answer ?? null },
  extra_info: {
    // From the id, so that a row keeps its index when others come and go.
    index: hash("sha256", row.id, "buffer").readUIntBE(0, 6),
    ...judgeFields(row, context),
    tools: row.tools !== null && /^\s*\[\s*\]\s*$/.test(row.tools) ? null : row.tools,
  },
})

const VERL_KEYS = ["reward_model", "extra_info", "agent_name"]

/** Some writers put a record into a string. */
function membersIn(json: string | undefined): Map<string, string> {
  const text = json?.startsWith('"') ? (JSON.parse(json) as string) : json
  return text && isObject(parseIfJson(text)) ? memberTexts(text) : new Map()
}

const asAnswer = (json: string | undefined) =>
  json === undefined || json === "null" ? null : json[0] === '"' ? JSON.parse(json) : json

/** A row that was written for verl keeps its columns, and within `reward_model` and `extra_info` its own members win. */
export const verlColumns: OwnColumns = {
  trait: "task-columns",
  of(row, context) {
    const columns = printedColumns(rewardFields(row, context), REWARD_COLUMNS)
    const reward = memberTexts(columns.get("reward_model") as string).set("ground_truth", answerJson(row.targets))
    columns.set("reward_model", objectText(reward))
    const own = withStoredPaths(row.targets?.extra, row, context)
    if (row.dialect !== "verl" && !VERL_KEYS.some((key) => own.has(key))) own.clear()
    own.delete("data_source")
    // A mapping or a step may have given the task another answer.
    const truth = membersIn(memberTexts(row.targets?.extra ?? "{}").get("reward_model")).get("ground_truth")
    const isStale = (name: string, key: string) =>
      name === "reward_model" && key === "ground_truth" && asAnswer(truth) !== row.targets?.answer
    for (const [name, json] of own) {
      const usual = columns.get(name)
      const members = usual && [...membersIn(json)].filter(([key, value]) => value !== "null" && !isStale(name, key))
      const blanks = usual && [...membersIn(json)].filter(([, value]) => value === "null")
      columns.set(name, members && blanks ? objectText(new Map([...blanks, ...memberTexts(usual), ...members])) : json)
    }
    return columns
  },
}

/** verl fails on a null `agent_name`, so a row that has none gets the loop that it would have without the column. */
export const withDefaultAgent = (table: Table): Table => ({
  ...table,
  async render(row, context) {
    const records = await table.render(row, context)
    if (!context.settings.ownColumns?.task?.agent_name) return records
    return records.map((record) => ({ ...record, agent_name: record.agent_name ?? "single_turn_agent" }))
  },
})
