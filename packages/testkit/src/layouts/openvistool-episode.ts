import type { Canvas } from "../drawing/canvas.ts"
import { pythonJson, WholeFloat } from "../files/python-json.ts"
import type { ImageFormat, ImageRole } from "../media/camera.ts"
import { Random } from "../random/random.ts"
import { appWindow } from "../subjects/app-window.ts"
import { barChart } from "../subjects/bar-chart.ts"
import { street } from "../subjects/street.ts"
import type { Subject } from "../subjects/subject.ts"
import { table } from "../subjects/table.ts"
import { webPage } from "../subjects/web-page.ts"
import { chartInBothDatasets, inThinkTags, type Job, reasoning } from "./job.ts"

export type Domain = "Chart" | "GUI Grounding" | "Table" | "Web-to-HTML" | "Visual Search"

export interface Picture {
  readonly role: ImageRole
  readonly format: ImageFormat
  readonly draw: () => Canvas
}

const SYSTEM_PROMPT =
  "You solve visual tasks with tools. Look closely before you answer.\n\nYour files are in /mnt/data. Positions use a 0-1000 scale."

/** The row of each domain whose input also appears elsewhere. */
const REPEATED_INPUT_ROW = 1

/** One row's turns. Its number decides which of the dataset's oddities it shows. */
class Episode {
  readonly messages = [{ role: "system", content: SYSTEM_PROMPT }]
  readonly pictures: Picture[] = []
  readonly #job: Job
  readonly #number: number

  constructor(job: Job, number: number) {
    this.#job = job
    this.#number = number
  }

  think(thought: string, text?: string): void {
    const thinking = inThinkTags(reasoning(this.#job, thought))
    this.#add("assistant", text ? `${thinking}\n\n${text}` : thinking)
  }

  call(name: string, parameters: object): void {
    this.#add("tool_call", pythonJson({ name, arguments: parameters }))
  }

  respond(text: string, ...pictures: Picture[]): void {
    this.#add("tool_response", text, ...pictures)
  }

  /** Asks the question and inspects the picture. Returns what was found. */
  investigate(subject: Subject, question: string): string {
    const n = this.#number
    const format = n % 3 === 2 ? "jpg" : "png"
    const image_path = `/mnt/data/input.${format}`
    let canvas: Canvas | undefined
    const input: Picture = { role: "input", format, draw: () => (canvas ??= subject.draw()) }
    this.#add("user", `<image>\n${question}\n\nThe image is saved at ${image_path}.`, input)

    if (n % 7 === 3) this.#stumble(image_path)
    const details = n % 4 === 0 ? [subject.context, subject.focus] : [subject.focus]
    const names = details.map(({ name }) => name).join(" and ")
    if (n % 10 === 9) this.#add("assistant", `I will zoom in on ${names}.`)
    else if (n % 10 !== 5) this.think(`I need a closer look at ${names}.`, n % 2 ? "Let me zoom in." : undefined)
    for (const { box } of details) this.call("crop", { image_path, crop: box })
    const crops = details.map(({ box }): Picture => ({ role: "crop", format, draw: () => input.draw().crop(box) }))
    for (const [index, crop] of crops.entries()) {
      const saved = `Saved the crop to /mnt/data/crop_${index + 1}.${format}`
      this.respond(n % 5 === 1 ? `${saved}\n<image>` : `<image>\n${saved}`, crop)
    }
    if (n % 5 === 2) {
      this.think("I should see the whole picture again, to be sure that I cropped the right part.")
      this.call("read_file", { path: image_path })
      this.respond(`<image>\nShowing ${image_path}`, input)
    }
    if (n % 16 === 8) {
      this.think("Seeing both crops together will help.")
      this.call("exec", { command: `show "/mnt/data/crop_1.${format}" \\\n  "/mnt/data/crop_2.${format}"` })
      // U+2028 and a carriage return end a line for some readers, though not in JSON Lines.
      this.respond("2 images 🖼\u2028图像已加载\r\n<image>\n<image>", ...crops)
    }
    return details.map(({ finding }) => finding).join(" ")
  }

  #stumble(realPath: string): void {
    this.think("Turning the picture might make the small text easier to read.")
    this.call("rotate", { image_path: "/mnt/data/image.png", angle: new WholeFloat(90) })
    this.respond(`Error: /mnt/data/image.png does not exist. Did you mean ${realPath}?`)
  }

  #add(role: string, content: string, ...pictures: Picture[]): void {
    this.messages.push({ role, content })
    this.pictures.push(...pictures)
  }
}

const pageInTwoDomains = ({ seed }: Job) => webPage(new Random(`${seed}/two domains`))

function answerQuestion(episode: Episode, subject: Subject): void {
  episode.think(episode.investigate(subject, subject.question), `**${subject.answer}**`)
}

function clickControl(episode: Episode, job: Job, n: number): void {
  const subject = n === REPEATED_INPUT_ROW ? pageInTwoDomains(job) : appWindow(job.random)
  const findings = episode.investigate(subject, `Click ${subject.focus.name}.`)
  const [x1, y1, x2, y2] = subject.focus.box
  const point = [Math.round((x1 + x2) / 2), Math.round((y1 + y2) / 2)]
  episode.think(`${findings} I will click its centre.`)
  episode.call("computer_use", { action: "left_click", coordinate: n % 12 === 6 ? pythonJson(point) : point })
}

function rebuildPage(episode: Episode, job: Job, n: number): void {
  const page = n === REPEATED_INPUT_ROW ? pageInTwoDomains(job) : webPage(job.random, n % 8 === 4)
  const findings = episode.investigate(page, "Write the HTML for this page.")
  const path = "/mnt/data/page.html"
  episode.think(`${findings} I will write the page and see how it looks.`)
  episode.call("write_file", { path, content: page.html })
  episode.call("render_html", { path })
  episode.respond(`Wrote ${Buffer.byteLength(page.html)} bytes to ${path}`)
  const rendering: Picture = { role: "crop", format: "png", draw: () => page.draw().crop([0, 0, 1000, 980]) }
  episode.respond("<image>\nRendered at 640×392", rendering)
  episode.think("The rendering matches the screenshot.", `\`\`\`html\n${page.html}\n\`\`\``)
}

export function inventEpisode(job: Job, domain: Domain, n: number): Pick<Episode, "messages" | "pictures"> {
  const episode = new Episode(job, n)
  if (domain === "GUI Grounding") clickControl(episode, job, n)
  else if (domain === "Web-to-HTML") rebuildPage(episode, job, n)
  else if (domain === "Table") answerQuestion(episode, table(job.random))
  else if (domain === "Visual Search") answerQuestion(episode, street(job.random))
  else answerQuestion(episode, n === REPEATED_INPUT_ROW ? chartInBothDatasets(job) : barChart(job.random))
  return episode
}
