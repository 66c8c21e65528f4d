import { contentPath } from "@trajmill/io/media/types"
import type { Columns } from "@trajmill/io/tables/columns"
import type { Trajectory } from "@trajmill/model/trajectory"
import { keysIn, noteDroppedKeys, unreadTurnKeys } from "../conversation/turn-keys.ts"
import type { Exporter, ExportSummary } from "../exporter.ts"
import { stemOf } from "../layouts.ts"
import { taskImagesInPython, taskOf } from "../onesearch/exporter.ts"
import { mediaIdentity } from "../onesearch/task.ts"
import { harms } from "../trainer/as-written.ts"
import { command, fenced, paragraphs, shellWord } from "../trainer/card.ts"
import { impossible, type TrainerContext } from "../trainer/changes.ts"
import { NO_PAIRS } from "../trainer/pair-table.ts"
import { reservedHarms } from "../trainer/reserved-harms.ts"
import { Tags } from "../trainer/tags.ts"

// What OneSearch-VL's registration step writes.

const DATASET = "OneSearch-VL-RL-10K"
const REGISTRY = "dataset_registry.json"

const TASK: Columns = {
  id: "string",
  question: "string",
  answer: "string",
  modality: "string",
  images: { list: "string" },
  image_frame_indices: { list: "int64" },
  video_grid: { struct: { video_url: "string", frame_urls: { list: "string" } } },
  evgr_media_identity: { list: "string" },
}

function registered(row: Trajectory, context: TrainerContext) {
  const { pathOf, changed } = context
  const messages = row.messages.filter(({ role }) => role !== "system")
  if (messages.length > 1) throw impossible("The prompt has several turns, and an rllm task is one question.")
  if ((row.targets?.answer ?? null) === null) throw impossible("The task has no answer, which rllm needs.")
  if (row.messages.some(({ role, parts }) => role === "system" && parts.some((part) => "media" in part)))
    throw impossible("The row has media in the system prompt, and rllm writes its own.")
  const [first, ...rest] = row.media
  if (row.modality === "video" && (first?.kind !== "video" || rest.some(({ video }) => video !== 0)))
    throw impossible("An rllm video task has one video, as a file and its frames, and no other media.")
  if (messages.length < row.messages.length || row.tools !== null)
    changed("system-dropped", "rllm has its own system prompt and tools, so the row's are left out.")
  const task = taskOf({ ...row, messages }, pathOf)
  if (task.video_grid?.frame_urls.length === 0)
    throw impossible("The video comes without its frames, which rllm needs.")
  return {
    ...task,
    // Upstream matches its own tasks by their ids. Any other keeps its source's name, which makes it unique.
    id: row.dialect === "onesearch" ? task.id : row.id,
    question: new Tags([], context).literal(task.question, "the question"),
    image_frame_indices: task.image_frame_indices?.includes(null) ? null : task.image_frame_indices,
    evgr_media_identity: mediaIdentity(row.media.map((item) => ({ ...item, path: item.path ?? contentPath(item) }))),
  }
}

function registry({ settings, partitions }: ExportSummary): string {
  const tasks = partitions.filter(({ table }) => table === "tasks")
  const splits = Object.fromEntries(tasks.map(({ split, files }) => [split, settings.mediaPrefix + files[0]]))
  return `${JSON.stringify({ [DATASET]: splits }, null, 2)}\n`
}

function usage({ settings: { mediaPrefix }, partitions }: ExportSummary): string {
  const linked = new Set(["media", ...partitions.map(({ folder, files }) => folder || (files[0] as string))])
  const setUp = mediaPrefix
    ? [`DIR=${shellWord(mediaPrefix.slice(0, -1))}`]
    : ["DIR=/absolute/path/to/this/folder", `ln -s ${[...linked].map((name) => `"$DIR/${name}"`).join(" ")} RL/rllm/`]
  return paragraphs(
    "These files replace the unzip loop and `register_rl_dataset.sh`. In a checkout of the OneSearch-VL training code:",
    fenced("sh", [
      ...setUp,
      command(
        `RLLM_DATASET_REGISTRY_FILE="$DIR/${REGISTRY}"`,
        `FORMAL_EVGR_DATA_ROOT=/path/to/${DATASET} MODEL_PATH=/path/to/sft-checkpoint`,
        "bash RL/rllm/vision_deepresearch_async_workflow/run/qwen3-vl-8b-single-node.sh",
      ),
    ]),
    !mediaPrefix &&
      "Paths are relative and the launcher runs in `RL/rllm`, hence the links. For absolute paths, convert with `--media-prefix`.",
    "The judge reads `train.jsonl`, `data/` and `evgr_gt/` in `FORMAL_EVGR_DATA_ROOT`, so keep those files of the download. " +
      "It does not need the ZIP files. The launcher refuses tasks that differ from that `train.jsonl`.",
  )
}

export const rllmExporter: Exporter = {
  name: "rllm",
  version: 2,
  formats: ["parquet"],
  trainer: {},
  takesColumns: true,
  mediaModes: ["files"],
  objection({ frames, perStep }) {
    if (frames !== "all") return "needs every frame; use --frames all"
    return perStep ? "holds tasks, which have no steps; leave out --per-step" : undefined
  },
  place({ kind, modality, positions }) {
    if (kind === "pair") return NO_PAIRS
    if (kind === "trajectory") return { filtered: "trajectory" }
    if (modality === "text") return { filtered: "no-media" }
    // Upstream's preflight wants the order of train.jsonl.
    const order = positions.find(({ file }) => stemOf(file) === "train")?.row ?? Number.MAX_SAFE_INTEGER
    return [
      { table: "tasks", file: "train.parquet", order },
      { table: "verl", file: "train_verl.parquet", order },
    ]
  },
  tables: {
    tasks: {
      columns: () => TASK,
      render(row, context) {
        noteDroppedKeys([...keysIn(row.extra), ...keysIn(row.targets?.extra), ...unreadTurnKeys(row.messages)], context)
        return [registered(row, context)]
      },
    },
    verl: {
      columns: () => ({
        prompt: { list: { struct: { role: "string", content: "string" } } },
        reward_model: { struct: { style: "string", ground_truth: "string" } },
        extra_info: { struct: TASK },
      }),
      render: (row, context) => [
        {
          prompt: [{ role: "user", content: "placeholder" }],
          reward_model: { style: "rule", ground_truth: null },
          extra_info: registered(row, context),
        },
      ],
    },
  },
  companions: (summary) => ({ [REGISTRY]: registry(summary) }),
  usage,
  imagesInPython: taskImagesInPython,
  unconverted: (row) =>
    harms(
      [row.dialect === "onesearch", "needs-registration", "The media must be unzipped, and the tasks registered."],
      [
        row.dialect !== "onesearch",
        "layout-unreadable",
        "rllm needs a question, an answer and a modality in each row.",
      ],
    ).concat(reservedHarms(row)),
}
