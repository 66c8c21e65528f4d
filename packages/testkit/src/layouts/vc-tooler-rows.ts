import type { Canvas } from "../drawing/canvas.ts"
import { pythonJson } from "../files/python-json.ts"
import type { ImageFormat } from "../media/camera.ts"
import { itemAt } from "../random/random.ts"
import { appWindow } from "../subjects/app-window.ts"
import { barChart } from "../subjects/bar-chart.ts"
import { street } from "../subjects/street.ts"
import type { Detail, Subject } from "../subjects/subject.ts"
import { table } from "../subjects/table.ts"
import { chartInBothDatasets, inThinkTags, type Job, reasoning } from "./job.ts"
import { vcToolerTools } from "./tool-schemas.ts"

export interface VcToolerRow {
  readonly id: bigint
  readonly messages: { readonly role: string[]; readonly content: string[] }
  readonly images: { readonly bytes: Uint8Array; readonly path: string | null }[]
  readonly tools: string
}

/** What a row is about, apart from the tools that it is told with. */
interface Story {
  readonly subject: Subject
  readonly inputs: number
  readonly zooms: readonly Detail[]
  readonly format: ImageFormat
  readonly images: Promise<Buffer[]>
}

const SUBJECTS = [street, barChart, table, appWindow]
const OTHER_ZOOM_NAMES = ["magnify_region", "inspect_area", "focus_view", "enlarge_patch", "close_up"]
const SYSTEM_PROMPT = "Answer the question about the image. To use a tool, give your reasons and then one call."
const SHARED_CHART_ROW = 1
const HUGE_ID_ROW = 7

function inventStory(job: Job, n: number): Story {
  const { camera, random } = job
  const shared = n === SHARED_CHART_ROW
  const subject = shared ? chartInBothDatasets(job) : itemAt(SUBJECTS, n % SUBJECTS.length)(random)
  const format = shared ? "png" : "jpg"
  const zooms = n % 13 === 6 ? [] : n % 3 === 0 ? [subject.focus] : [subject.context, subject.focus]
  let canvas: Canvas | undefined
  const draw = () => (canvas ??= subject.draw())
  const inputs = n % 9 === 4 ? [draw, street(random).draw] : [draw]
  const images = Promise.all([
    ...inputs.map((input) => camera.image("input", format, input)),
    ...zooms.map(({ box }) => camera.image("crop", format, () => draw().crop(box))),
  ])
  return { subject, inputs: inputs.length, zooms, format, images }
}

async function tell(job: Job, story: Story, n: number, retold: boolean): Promise<VcToolerRow> {
  const { subject, inputs, zooms } = story
  const [name, parameter] = retold ? [job.random.pick(OTHER_ZOOM_NAMES), "region"] : ["zoom_in", "bbox_2d"]
  const reason = (gist: string) => (n % 2 ? inThinkTags(reasoning(job, gist)) : reasoning(job, gist))
  const turns: [string, string][] = [
    ["system", SYSTEM_PROMPT],
    ["user", `${"<image>".repeat(inputs)}${inputs > 1 ? "Use the first image. " : ""}${subject.question}`],
  ]
  let known = ""
  for (const zoom of zooms) {
    const call = pythonJson({ name, arguments: { [parameter]: zoom.box } })
    turns.push([
      "function_call",
      `${reason(`${known}I will zoom in on ${zoom.name}.`)}\n<tool_call>\n${call}\n</tool_call>`,
    ])
    turns.push(["observation", n % 4 ? "<image>" : `Here is ${zoom.name}: <image>\n`])
    known = `${zoom.finding} `
  }
  turns.push(["assistant", `${reason(subject.focus.finding)}\n<answer>${subject.answer}</answer>`])
  return {
    id: n === HUGE_ID_ROW ? 2n ** 53n + 1n : BigInt(n),
    messages: { role: turns.map(([role]) => role), content: turns.map(([, content]) => content) },
    images: (await story.images).map((bytes, index) => ({
      bytes,
      path: n % 20 === 3 ? null : `images/${n}/${index}.${story.format}`,
    })),
    tools: pythonJson(zooms.length ? vcToolerTools(name, parameter) : []),
  }
}

/** Every random choice is made before the first `await`, so rows may be made together and still repeat exactly. */
export function rowInventor(job: Job): () => Promise<VcToolerRow> {
  let count = 0
  let previous: Story | undefined
  return () => {
    const n = count++
    const retelling = n % 10 === 9 && previous?.zooms.length ? previous : undefined
    previous = retelling ?? inventStory(job, n)
    return tell(job, previous, n, retelling !== undefined)
  }
}
