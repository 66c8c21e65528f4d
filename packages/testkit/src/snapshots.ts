import { writeOneSearch } from "./layouts/onesearch.ts"
import { writeOpenVisTool } from "./layouts/openvistool.ts"
import { type Preset, scaledPlan } from "./layouts/presets.ts"
import { writeVcTooler } from "./layouts/vc-tooler.ts"
import { drawingCamera } from "./media/camera.ts"
import { stampingCamera } from "./media/stamping-camera.ts"
import { Random } from "./random/random.ts"

export type { Preset }

export const DATASETS = ["openvistool", "vc-tooler", "onesearch"] as const
export type DatasetName = (typeof DATASETS)[number]

export interface SnapshotOptions {
  readonly seed?: number
  readonly preset?: Preset
  /** Multiplies the preset's row, video and frame counts. */
  readonly scale?: number
}

const writers = { openvistool: writeOpenVisTool, "vc-tooler": writeVcTooler, onesearch: writeOneSearch }

/** Writes an invented, valid snapshot in the dataset's published layout. Equal options give equal bytes. */
export async function writeSnapshot(
  name: DatasetName,
  folder: string,
  { seed = 0, preset = "small", scale = 1 }: SnapshotOptions = {},
): Promise<{ rows: number }> {
  if (!(scale > 0 && Number.isFinite(scale))) throw new RangeError(`scale must be a positive number, not ${scale}`)
  const plan = scaledPlan(preset, scale)
  const label = `${seed}/${name}`
  const camera = plan.bulk ? stampingCamera(label, plan.bulk) : drawingCamera
  return { rows: await writers[name]({ folder, seed, plan, camera, random: new Random(label) }) }
}
