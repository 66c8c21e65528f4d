import type { Columns } from "@trajmill/io/tables/columns"
import { type Media, NO_TARGETS, type Trajectory } from "@trajmill/model/trajectory"
import type { RenderContext } from "../exporter.ts"
import { hasAllFrames, isFrameOfFile } from "./conversation.ts"

/** What a reward function gets beside the answer. No trainer puts these in a prompt. */
export const JUDGE_COLUMNS: Columns = {
  id: "string",
  source: "string",
  domain: "string",
  modality: "string",
  facts: { list: "string" },
  boxes: { list: { list: "float64" } },
  box_scale: "int64",
  grounding_contract: "string",
  target_frames: { list: { struct: { frame_index: "int64", description: "string", path: "string" } } },
  image_frame_indices: { list: "int64" },
  video_frames: { list: "string" },
  video_frames_fps: "float64",
  extra: "string",
}

export function judgeFields(row: Trajectory, { settings, pathOf }: RenderContext) {
  const { id, source, domain, modality, media } = row
  const { facts, boxes, box_scale, grounding_contract, frames, extra } = row.targets ?? NO_TARGETS
  const asFiles = settings.media === "files"
  const pathIfStored = (item: Media | undefined) => (item && asFiles ? pathOf(item) : null)
  const numbered = media.filter((item) => item.kind === "image" && item.frame_index !== null)
  const grid = asFiles && hasAllFrames(row, settings) ? media.filter((item) => isFrameOfFile(item, media)) : []
  return {
    id,
    source,
    domain,
    modality,
    facts,
    boxes,
    box_scale,
    grounding_contract,
    target_frames:
      frames?.map((frame) => ({
        ...frame,
        path: pathIfStored(media.find((item) => item.frame_index === frame.frame_index)),
      })) ?? null,
    image_frame_indices: numbered.length > 0 ? numbered.map((item) => item.frame_index) : null,
    video_frames: grid.length > 0 ? grid.map(pathOf) : null,
    video_frames_fps: grid[0]?.fps ?? null,
    extra,
  }
}
