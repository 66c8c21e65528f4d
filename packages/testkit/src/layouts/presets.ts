export type Preset = "small" | "bench" | "counts"

export interface Plan {
  readonly openVisToolRows: number
  readonly vcToolerRows: number
  readonly singleImageTasks: number
  readonly multiImageTasks: number
  readonly videoTasks: number
  readonly videos: number
  readonly frames: number
  readonly videoZips: number
  readonly rowGroupRows: number
  /** Set when media is stamped from templates of this size, and not drawn. */
  readonly bulk?: "realistic" | "tiny"
}

const PLANS: Record<Preset, Plan> = {
  small: {
    openVisToolRows: 60,
    vcToolerRows: 40,
    singleImageTasks: 6,
    multiImageTasks: 5,
    videoTasks: 5,
    videos: 4,
    frames: 26,
    videoZips: 2,
    rowGroupRows: 8,
  },
  bench: {
    openVisToolRows: 2000,
    vcToolerRows: 2400,
    singleImageTasks: 18,
    multiImageTasks: 13,
    videoTasks: 17,
    videos: 16,
    frames: 2000,
    videoZips: 2,
    rowGroupRows: 100,
    bulk: "realistic",
  },
  counts: {
    openVisToolRows: 42_048,
    vcToolerRows: 49_164,
    singleImageTasks: 3691,
    multiImageTasks: 2780,
    videoTasks: 3588,
    videos: 3337,
    frames: 426_040,
    videoZips: 21,
    rowGroupRows: 100,
    bulk: "tiny",
  },
}

const SHORTEST_VIDEO = 4
const LONGEST_VIDEO = 128

export function scaledPlan(preset: Preset, scale: number): Plan {
  const plan = PLANS[preset]
  const scaled = (count: number, least = 1) => Math.max(least, Math.round(count * scale))
  const videos = Math.max(scaled(plan.videos), Math.ceil(scaled(plan.frames) / LONGEST_VIDEO))
  return {
    ...plan,
    openVisToolRows: scaled(plan.openVisToolRows),
    vcToolerRows: scaled(plan.vcToolerRows, 2),
    singleImageTasks: scaled(plan.singleImageTasks),
    multiImageTasks: scaled(plan.multiImageTasks),
    videoTasks: scaled(plan.videoTasks, videos),
    videos,
    frames: scaled(plan.frames, videos * SHORTEST_VIDEO),
    videoZips: Math.min(plan.videoZips, videos),
  }
}

/** The size of part `index` when `total` is cut into `parts` as evenly as possible. */
export const shareOf = (total: number, parts: number, index: number): number =>
  Math.floor(total / parts) + (index < total % parts ? 1 : 0)
