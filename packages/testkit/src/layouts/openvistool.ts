import { createHash } from "node:crypto"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { withParent, writeLines } from "../files/output.ts"
import { pythonJson } from "../files/python-json.ts"
import type { Job } from "./job.ts"
import { type Domain, inventEpisode, type Picture } from "./openvistool-episode.ts"
import { OPENVISTOOL_TOOLS } from "./tool-schemas.ts"

// Weights are the published thousands of rows. The last domain takes what rounding leaves over.
const DOMAINS: readonly { name: Domain; slug: string; weight: number }[] = [
  { name: "Chart", slug: "chart", weight: 14 },
  { name: "GUI Grounding", slug: "gui_grounding", weight: 11 },
  { name: "Table", slug: "table", weight: 5 },
  { name: "Web-to-HTML", slug: "web_to_html", weight: 11 },
  { name: "Visual Search", slug: "visual_search", weight: 2 },
]
const TOTAL_WEIGHT = DOMAINS.reduce((sum, { weight }) => sum + weight, 0)

async function saveImage(job: Job, slug: string, picture: Picture): Promise<string> {
  const bytes = await job.camera.image(picture.role, picture.format, picture.draw)
  // The hash in the real names is unknown, so these must not pass for the SHA-256 of the content.
  const name = createHash("sha1").update(bytes).digest("hex")
  const path = `images/${slug}/${name.slice(0, 2)}/${name}.${picture.format}`
  writeFileSync(withParent(join(job.folder, path)), bytes)
  return path
}

async function* domainLines(job: Job, domain: Domain, slug: string, count: number): AsyncIterable<string> {
  const tools = pythonJson(OPENVISTOOL_TOOLS)
  for (let n = 0; n < count; n++) {
    const { messages, pictures } = inventEpisode(job, domain, n)
    const paths = new Map([...new Set(pictures)].map((picture) => [picture, saveImage(job, slug, picture)]))
    const images = await Promise.all(pictures.map((picture) => paths.get(picture)))
    yield pythonJson({ id: `${slug}-${String(n).padStart(8, "0")}`, domain, tools, messages, images })
  }
}

export async function writeOpenVisTool(job: Job): Promise<number> {
  const total = job.plan.openVisToolRows
  writeFileSync(withParent(join(job.folder, "metadata/tools.json")), JSON.stringify(OPENVISTOOL_TOOLS, null, 2))
  let left = total
  for (const [n, { name, slug, weight }] of DOMAINS.entries()) {
    const count = n === DOMAINS.length - 1 ? left : Math.floor((total * weight) / TOTAL_WEIGHT)
    if (count > 0) await writeLines(join(job.folder, `data/${slug}.jsonl`), domainLines(job, name, slug, count))
    left -= count
  }
  return total
}
