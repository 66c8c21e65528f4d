/** Each media type that is read, with the extension that its files get. */
export const EXTENSIONS = {
  "image/png": "png",
  "image/jpeg": "jpg",
  "image/gif": "gif",
  "image/webp": "webp",
  "image/bmp": "bmp",
  "image/tiff": "tiff",
  "image/avif": "avif",
  "video/mp4": "mp4",
  "video/quicktime": "mov",
  "video/x-msvideo": "avi",
  "video/webm": "webm",
  "video/x-matroska": "mkv",
} as const

export type Mime = keyof typeof EXTENSIONS
export const MIMES = Object.keys(EXTENSIONS) as Mime[]

/** Where content is stored, below a dataset's root. */
export const contentPath = ({ sha256, mime }: { readonly sha256: string; readonly mime: string }): string =>
  `media/${sha256.slice(0, 2)}/${sha256}.${EXTENSIONS[mime as Mime]}`
