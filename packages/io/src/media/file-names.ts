// What the name of a file says that it holds. A file that is read is judged by its bytes.

const IMAGE = "png|jpe?g|jfif|gif|webp|bmp|tiff?|avif"
const VIDEO = "mp4|m4v|mov|avi|webm|mkv"
const AUDIO = "wav|mp3|flac|ogg"

/** The extensions of images and videos, as alternatives for a pattern. */
export const VISUAL_EXTENSIONS = `${IMAGE}|${VIDEO}`

const endingIn = (extensions: string): RegExp => new RegExp(`\\.(?:${extensions})$`, "i")

export const IMAGE_FILE = endingIn(IMAGE)
export const VIDEO_FILE = endingIn(VIDEO)
export const AUDIO_FILE = endingIn(AUDIO)
export const VISUAL_FILE = endingIn(VISUAL_EXTENSIONS)
export const MEDIA_FILE = endingIn(`${VISUAL_EXTENSIONS}|${AUDIO}`)

/** Whether a file can be one frame of a video. A GIF is likelier to be the whole video. */
export const isStill = (name: string): boolean => IMAGE_FILE.test(name) && !/\.gif$/i.test(name)
