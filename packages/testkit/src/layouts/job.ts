import type { Camera } from "../media/camera.ts"
import { Random } from "../random/random.ts"
import { barChart } from "../subjects/bar-chart.ts"
import type { Subject } from "../subjects/subject.ts"
import type { Plan } from "./presets.ts"

export interface Job {
  readonly folder: string
  readonly seed: number
  readonly plan: Plan
  readonly camera: Camera
  readonly random: Random
}

/** The picture that OpenVisTool and VC-Tooler have in common. */
export const chartInBothDatasets = ({ seed }: Job): Subject => barChart(new Random(`${seed}/both datasets`))

const OPENINGS = ["Before answering,", "To be safe,", "On reflection,", "As a check,", "Looking again,", "Next,"]
const CHECKS = ["I should compare", "I can line up", "it helps to measure", "I will read", "I ought to confirm"]
const THINGS = ["the labels", "the edges", "the small print", "the colours", "the spacing", "the units", "the order"]

/** Real reasoning runs to hundreds of words. The large presets match that; the small one stays readable. */
export function reasoning({ plan, random }: Job, gist: string): string {
  const asides = Array.from({ length: plan.bulk ? random.between(4, 28) : 0 }, () => {
    const place = `(${random.between(0, 1000)}, ${random.between(0, 1000)})`
    return `${random.pick(OPENINGS)} ${random.pick(CHECKS)} ${random.pick(THINGS)} near ${place}.`
  })
  return [gist, ...asides].join(" ")
}

export const inThinkTags = (text: string): string => `<think>\n${text}\n</think>`
