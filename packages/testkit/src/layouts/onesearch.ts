import { join } from "node:path"
import { bulkArchive } from "../files/bulk-zip.ts"
import { writeLines } from "../files/output.ts"
import { type Archive, smallArchive, type ZipStyle } from "../files/zip.ts"
import { itemAt } from "../random/random.ts"
import { street } from "../subjects/street.ts"
import type { Job } from "./job.ts"
import { type Modality, TaskBook } from "./onesearch-tasks.ts"
import { shareOf } from "./presets.ts"

const padded = (n: number, digits: number) => String(n).padStart(digits, "0")

function openArchive({ folder, plan }: Job, modality: Modality, part: number, style: ZipStyle): Archive {
  const path = join(folder, `media_zips/${modality}/${modality}-${padded(part, 5)}.zip`)
  return plan.bulk ? bulkArchive(path) : smallArchive(path, style)
}

async function writeSingleImages(job: Job, book: TaskBook): Promise<void> {
  const archive = openArchive(job, "single_image", 0, "deflated")
  for (let n = 0; n < job.plan.singleImageTasks; n++) {
    const scene = street(job.random)
    const path = `media/photo-${padded(n, 6)}/image.jpg`
    archive.add(path, await job.camera.image("input", "jpg", scene.draw))
    book.addSingleImage(scene, path)
  }
  await archive.close()
}

/** Writes one video with its frames, and the tasks about it. Multi-image tasks borrow its frames, paths and all. */
async function writeClip(job: Job, book: TaskBook, n: number, videoZip: Archive, multiImageZip: Archive) {
  const { plan, camera, random } = job
  const scene = street(random)
  const length = shareOf(plan.frames, plan.videos, n)
  // In some clips the car waits for a second, so that two paths hold one content.
  const progressAt = (frame: number) => (n % 4 === 1 && frame === 1 ? 0 : frame / (length - 1))
  const drawings = Array.from({ length }, (_, frame) => () => scene.drawAt(progressAt(frame)))
  const images = await Promise.all(drawings.map((draw) => camera.image("frame", "png", draw)))
  const folder = `media/clip-${padded(n, 6)}`
  const paths = images.map((_, frame) => `${folder}/frame_${padded(frame, 3)}.png`)
  const addFrame = (archive: Archive, frame: number) => archive.add(itemAt(paths, frame), itemAt(images, frame))

  for (const frame of paths.keys()) addFrame(videoZip, frame)
  videoZip.add(`${folder}/grid.mp4`, camera.video(drawings))
  for (let variant = 0; variant < shareOf(plan.videoTasks, plan.videos, n); variant++) {
    book.addVideo(scene, variant, `${folder}/grid.mp4`, paths)
  }

  const borrowed = new Set<number>()
  for (let variant = 0; variant < shareOf(plan.multiImageTasks, plan.videos, n); variant++) {
    // A few pairs among the triples make the published 8,336 frames.
    const picks = random.shuffled([...paths.keys()]).slice(0, n % 700 === 2 ? 2 : 3)
    picks.sort((a, b) => a - b)
    book.addMultiImage(scene, variant, picks, paths)
    for (const frame of picks) borrowed.add(frame)
  }
  for (const frame of borrowed) addFrame(multiImageZip, frame)
}

async function writeClips(job: Job, book: TaskBook): Promise<void> {
  const { videos, videoZips } = job.plan
  const multiImageZip = openArchive(job, "multi_image", 0, "stored")
  let clip = 0
  for (let part = 0; part < videoZips; part++) {
    const videoZip = openArchive(job, "video", part, part === 1 ? "zip64" : "stored")
    for (let left = shareOf(videos, videoZips, part); left > 0; left--) {
      await writeClip(job, book, clip++, videoZip, multiImageZip)
    }
    await videoZip.close()
  }
  await multiImageZip.close()
}

export async function writeOneSearch(job: Job): Promise<number> {
  const book = new TaskBook()
  await writeSingleImages(job, book)
  await writeClips(job, book)
  for (const [modality, { tasks, targets }] of Object.entries(book.lines)) {
    await writeLines(join(job.folder, `data/${modality}.jsonl`), tasks)
    await writeLines(join(job.folder, `evgr_gt/${modality}.jsonl`), targets)
  }
  const train = job.random.shuffled(Object.values(book.lines).flatMap(({ tasks }) => tasks))
  await writeLines(join(job.folder, "train.jsonl"), train)
  return train.length
}
