import { itemAt } from "../random/random.ts"
import type { Street } from "../subjects/street.ts"

export type Modality = "single_image" | "multi_image" | "video"

interface Quiz {
  readonly question: string
  readonly answer: string
}

const WHOLE_IMAGE_TASK = 2

function quizAboutClip(scene: Street, variant: number, where: string): Quiz {
  return variant % 2 === 0
    ? { question: `Which shop does the ${scene.carColour} car drive past in ${where}?`, answer: scene.answer }
    : { question: `What colour is the car that drives past the shop in ${where}?`, answer: scene.carColour }
}

const annotations = (scene: Street, id: string, frames: readonly number[]) => ({
  grounding_annotations: [
    { frame_index: frames.at(-1), object_description: `a ${scene.carColour} car near a shop (OBJECT-${id})` },
    { frame_index: frames[0] },
  ],
})

/** The JSON lines of tasks and their targets. Judge-only text is marked, so that a test can see it leak. */
export class TaskBook {
  readonly lines: Record<Modality, { tasks: string[]; targets: string[] }> = {
    single_image: { tasks: [], targets: [] },
    multi_image: { tasks: [], targets: [] },
    video: { tasks: [], targets: [] },
  }

  addSingleImage(scene: Street, path: string): void {
    const n = this.lines.single_image.tasks.length
    const question = n % 6 === 4 ? `image_id: 1\nQuestion: ${scene.question}` : scene.question
    const boxes = n % 2 ? [scene.focus.box, scene.context.box] : [scene.focus.box]
    const grounding = n === WHOLE_IMAGE_TASK ? { grounding_contract: "source_only" } : { gt_bboxes: boxes }
    this.#add("single_image", scene, { question, answer: scene.answer }, { images: [path] }, () => grounding)
  }

  addMultiImage(scene: Street, variant: number, frames: readonly number[], paths: readonly string[]): void {
    const media = { images: frames.map((frame) => itemAt(paths, frame)), image_frame_indices: frames }
    const quiz = quizAboutClip(scene, variant, "these pictures")
    this.#add("multi_image", scene, quiz, media, (id) => annotations(scene, id, frames))
  }

  addVideo(scene: Street, variant: number, video_url: string, frame_urls: readonly string[]): void {
    const quiz = quizAboutClip(scene, variant, "this video")
    const frames = [0, Math.floor(frame_urls.length / 2)]
    this.#add("video", scene, quiz, { video_grid: { video_url, frame_urls } }, (id) => annotations(scene, id, frames))
  }

  #add(modality: Modality, scene: Street, quiz: Quiz, media: object, grounding: (id: string) => object): void {
    const { tasks, targets } = this.lines[modality]
    const id = `${modality}-${String(tasks.length).padStart(6, "0")}`
    const answer = `${quiz.answer} (ANSWER-${id})`
    const claim_facts = [scene.focus, scene.context].map(({ finding }) => `${finding} (FACT-${id})`)
    tasks.push(JSON.stringify({ id, question: quiz.question, answer, modality, ...media }))
    targets.push(JSON.stringify({ id, claim_facts, ...grounding(id) }))
  }
}
