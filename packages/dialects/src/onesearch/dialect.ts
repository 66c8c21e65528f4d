import { fileError } from "@trajmill/io/errors"
import { childUri, displayUri } from "@trajmill/io/open/storages"
import { listFiles } from "@trajmill/io/storage/storage"
import { BadRow, type Problem } from "@trajmill/model/finding"
import { type Part, UNSPECIFIED_DOMAIN } from "@trajmill/model/trajectory"
import type { Dialect, Snapshot, Survey } from "../dialect.ts"
import { stemOf } from "../layouts.ts"
import { joinTasks, TARGET, TARGET_PLACE } from "./join.ts"
import { overshootIn, readTargets } from "./judge.ts"
import { MODALITIES, mediaOfTask, readTask, type Task } from "./task.ts"

async function survey({ storage, files, lone }: Snapshot): Promise<Survey> {
  const visible = async (folder: string, name: RegExp) =>
    (await listFiles(storage, folder))
      .map(({ path }) => path)
      .filter((path) => name.test(path) && !/\/(\.|__MACOSX)/.test(path))
  const archives = await visible("media_zips", /\.zip$/i)
  const targets = await visible("evgr_gt", /\.jsonl(\.gz)?$/i)
  const inData = files.filter((file) => file.startsWith("data/"))
  const missing = (file: string) =>
    fileError(displayUri(childUri(storage.uri, file)), "is missing, so the snapshot is incomplete. Download it again.")

  if (lone) {
    const own = targets.filter(
      (target) => inData.length === 0 || inData.some((file) => stemOf(file) === stemOf(target)),
    )
    const message =
      "The snapshot is incomplete: no evgr_gt/ file goes with these tasks, so their answers are their only targets."
    const warnings = own.length > 0 ? [] : [{ code: "snapshot-incomplete", file: "evgr_gt", message } as const]
    return { joined: own, archives, warnings }
  }
  const train = (await storage.children("")).find((name) => /^train\.jsonl(\.gz)?$/.test(name))
  if (!train) throw missing("train.jsonl")
  for (const modality of MODALITIES) {
    const [hasTasks, hasTargets] = [inData, targets].map((some) => some.some((file) => stemOf(file) === modality))
    if (hasTasks !== hasTargets) throw missing(`${hasTasks ? "evgr_gt" : "data"}/${modality}.jsonl`)
  }
  if (inData.length === 0) throw missing("data")
  return { joined: [...targets, train], archives }
}

interface Joined {
  readonly [TARGET]?: unknown
  readonly [TARGET_PLACE]?: Problem["at"]
}

/** What is wrong with a target is told of its own line, where it can be mended. */
function targetsOf(task: Task, joined: Joined) {
  try {
    return readTargets(task, joined[TARGET])
  } catch (cause) {
    if (!(cause instanceof BadRow)) throw cause
    throw new BadRow(cause.problem.code, cause.message, cause.problem.field, joined[TARGET_PLACE])
  }
}

export const oneSearch: Dialect = {
  name: "onesearch",
  version: 3,
  dataset: true,
  recognises: (record) =>
    "question" in record &&
    MODALITIES.some((name) => name === record.modality) &&
    ("images" in record || "video_grid" in record),
  survey,
  join: joinTasks,
  decode({ value }) {
    const task = readTask(value)
    const media = mediaOfTask(task)
    const shown = media.flatMap(({ kind }, index): Part[] => (kind === "frame" ? [] : [{ type: kind, media: index }]))
    const parts: Part[] = [...shown, { type: "text", text: task.question }]
    const joined = value as Joined
    const targets = targetsOf(task, joined)
    return {
      id: task.id,
      kind: "task",
      domain: UNSPECIFIED_DOMAIN,
      licence: null,
      tools: null,
      messages: [{ role: "user", parts, calls: null, loss: null, spelling: null }],
      media,
      framesMatchVideo: true,
      targets,
      dialect: "onesearch",
      spelling: null,
      extra: null,
      problems: overshootIn(targets, joined[TARGET_PLACE]),
    }
  },
}
