import { posix } from "node:path"
import { PART, type TRIAL_KEYS } from "@trajmill/dialects/atif/subagents"
import { Fields } from "@trajmill/dialects/fields"
import { objectText } from "@trajmill/io/json/text"
import { isObject, parseIfJson } from "@trajmill/io/json/values"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { readAll, type Storage } from "@trajmill/io/storage/storage"

// The folders that Harbor writes. A job has a folder for each trial, with `result.json`, `agent/` and `verifier/`.
// A trial of several steps has the last two in `steps/NAME/`.

const DOCUMENT = /^trajectory(?:\.(.+))?\.json$/
const CONTINUATION = /^cont-\d+$/
/** A folder of jobs, a job, or a trial. */
const DEEPEST_TRIAL = 2
/** Any folder is asked whether it is a job, so only a few of its own are looked into until one is a trial. */
const FOLDERS_PROBED = 10

/** One ATIF document of a trial. */
export interface TrialDocument {
  readonly path: string
  /** What the job says of it, as a JSON object. */
  readonly facts: string
}

export interface HarborTrials {
  readonly documents: ReadonlyArray<TrialDocument>
  /** The agents' folders that have no trajectory, as when a trial failed to start. */
  readonly empty: ReadonlyArray<string>
}

const foldersAmong = (names: ReadonlyArray<string>, parent: string): string[] =>
  names.filter((name) => /^[^.].*\/$/.test(name)).map((name) => posix.join(parent, name.slice(0, -1)))

async function trialsBelow(storage: Storage, folder: string, depth: number): Promise<string[]> {
  const names = await storage.children(folder)
  const hasSteps = names.includes("steps/") && (names.includes("result.json") || names.includes("config.json"))
  if (names.includes("agent/") || hasSteps) return [folder]
  const folders = depth < DEEPEST_TRIAL ? foldersAmong(names, folder) : []
  const search = async (some: ReadonlyArray<string>): Promise<string[]> =>
    (await mapAtOnce(storage, some, (inner) => trialsBelow(storage, inner, depth + 1))).flat()
  const first = await search(folders.slice(0, FOLDERS_PROBED))
  const isJob = first.length > 0 || names.includes("result.json")
  return isJob ? [...first, ...(await search(folders.slice(FOLDERS_PROBED)))] : []
}

const textAt = async (storage: Storage, path: string): Promise<string | undefined> =>
  (await storage.stat(path)) && (await readAll(storage, path)).toString().trim()

function fieldsOf(text: string | undefined): Fields | undefined {
  const value = parseIfJson(text ?? "")
  return isObject(value) ? new Fields(value, () => text) : undefined
}

/** For a trial that was stopped, or copied, without its `result.json`. */
async function verifiersRewards(storage: Storage, folder: string): Promise<Fields | undefined> {
  const named = fieldsOf(await textAt(storage, posix.join(folder, "verifier/reward.json")))
  return named ?? fieldsOf(`{"reward":${await textAt(storage, posix.join(folder, "verifier/reward.txt"))}}`)
}

function resultOfStep(result: Fields | undefined, step: string): Fields | undefined {
  const steps = result?.inner("step_results")
  return Object.keys(steps?.values ?? {})
    .map((at) => steps?.inner(at))
    .find((one) => one?.values.step_name === step)
}

/** `folder` has the `agent/` of the trial, or of one of its steps. */
async function factsOf(storage: Storage, trial: string, folder: string, result: Fields | undefined) {
  const step = folder === trial ? undefined : posix.basename(folder)
  const own = step === undefined ? result : resultOfStep(result, step)
  const rewards = own ? own.inner("verifier_result")?.inner("rewards") : await verifiersRewards(storage, folder)
  const names = Object.keys(rewards?.values ?? {})
  const main = names.length === 1 ? names[0] : names.find((name) => name === "reward")
  const failure = own?.inner("exception_info") ?? result?.inner("exception_info")
  return {
    trial_name: JSON.stringify(result?.text("trial_name") ?? posix.basename(trial)),
    task_name: JSON.stringify(result?.text("task_name") ?? null),
    step_name: step && JSON.stringify(step),
    reward: rewards && main !== undefined ? rewards.json(main) : "null",
    rewards: rewards ? objectText(names.map((name) => [name, rewards.json(name)])) : "null",
    exception: JSON.stringify(failure?.text("exception_type") ?? null),
  } satisfies Record<(typeof TRIAL_KEYS)[number], string | undefined>
}

async function documentsOf(storage: Storage, trial: string): Promise<HarborTrials> {
  const result = fieldsOf(await textAt(storage, posix.join(trial, "result.json")))
  const steps = foldersAmong(await storage.children(posix.join(trial, "steps")), posix.join(trial, "steps"))
  const documents: TrialDocument[] = []
  const empty: string[] = []
  for (const folder of [trial, ...steps]) {
    const agent = posix.join(folder, "agent")
    const names = (await storage.children(agent)).filter((name) => DOCUMENT.test(name))
    if (names.length === 0 && (folder !== trial || steps.length === 0)) empty.push(agent)
    const facts = Object.entries(await factsOf(storage, trial, folder, result))
    const known = facts.flatMap(([key, json]) => (json === undefined ? [] : [[key, json] as const]))
    // The main document first, and then the others by their numbers.
    const order = (name: string): string => name.slice(0, -".json".length).replace(/\d+/g, (n) => n.padStart(9, "0"))
    for (const name of names.sort((a, b) => (order(a) < order(b) ? -1 : 1))) {
      const suffix = DOCUMENT.exec(name)?.[1]
      const part = suffix === undefined ? "main" : CONTINUATION.test(suffix) ? "continuation" : "subagent"
      const id = posix.join(folder || (result?.text("trial_name") ?? "trial"), suffix ?? "")
      const own = [
        ["id", JSON.stringify(id)],
        [PART, JSON.stringify(part)],
      ] as const
      documents.push({ path: posix.join(agent, name), facts: objectText([...own, ...known]) })
    }
  }
  return { documents, empty }
}

/** The trajectories of a folder that is a trial, a job, or several jobs. Any other folder has none. */
export async function harborTrialsOf(storage: Storage): Promise<HarborTrials> {
  const trials = await mapAtOnce(storage, await trialsBelow(storage, "", 0), (trial) => documentsOf(storage, trial))
  return { documents: trials.flatMap(({ documents }) => documents), empty: trials.flatMap(({ empty }) => empty) }
}
