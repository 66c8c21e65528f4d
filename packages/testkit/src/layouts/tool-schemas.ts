const text = (description: string) => ({ type: "string", description })
const number = (description: string) => ({ type: "number", description })
const numbers = (description: string) => ({ type: "array", items: { type: "number" }, description })
const shapes = (description: string) => ({
  type: "array",
  items: { type: "array", items: { type: "number" } },
  description,
})

const image_path = text("Absolute path of the image to work on, inside the workspace.")
const path = text("Absolute path inside the workspace.")
const corners = numbers("The region as [x1, y1, x2, y2], on a 0-1000 scale from the top left corner.")
const angle = number("Degrees to turn, anticlockwise.")

function schema(name: string, description: string, properties: Record<string, object>) {
  return { name, description, parameters: { type: "object", properties, required: Object.keys(properties) } }
}

const WORKSPACE_NOTES = [
  "The workspace is /mnt/data, and files stay there until the task ends.",
  "Positions use a 0-1000 scale on both axes, whatever the size of the image in pixels.",
  "A tool that makes an image saves it under a new name, shows it, and leaves its input unchanged.",
  "A call that fails returns a message that starts with Error; read it before trying again.",
  "Calls that do not depend on each other may share a turn.",
  "Very long output is cut short, so print only the part that you need to read.",
].join(" ")

const AGENT_TOOLS: readonly Parameters<typeof schema>[] = [
  ["read_file", "Read a text file, or view an image.", { path }],
  ["write_file", "Create or replace a text file.", { path, content: text("The whole text of the file.") }],
  [
    "edit_file",
    "Replace one passage of a file.",
    { path, old_text: text("What to find."), new_text: text("What to put.") },
  ],
  ["list_dir", "List the files in a folder.", { path }],
  ["exec", "Run a shell command and return what it prints.", { command: text("The command line.") }],
  ["crop", "Cut out a region to see it more closely.", { image_path, crop: corners }],
  ["draw_bbox", "Outline regions on a copy of an image.", { image_path, boxes: shapes("Each is [x1, y1, x2, y2].") }],
  ["draw_line", "Draw guide lines on a copy of an image.", { image_path, lines: shapes("Each is [x1, y1, x2, y2].") }],
  ["draw_circle", "Circle points on a copy of an image.", { image_path, circles: shapes("Each is [x, y, radius].") }],
  [
    "in_range_color",
    "Mask the pixels between two colours.",
    { image_path, lower: numbers("RGB."), upper: numbers("RGB.") },
  ],
  ["rotate", "Turn an image about its centre.", { image_path, angle }],
  ["flip", "Mirror an image.", { image_path, direction: text("Either horizontal or vertical.") }],
  ["enhance_contrast", "Stretch the contrast of a faint image.", { image_path }],
  ["adjust_brightness", "Lighten or darken an image.", { image_path, factor: number("Above 1 lightens.") }],
  ["detect_edges", "Show the edges in an image.", { image_path }],
  ["grayscale", "Remove the colour from an image.", { image_path }],
  ["connected_components", "Count and locate the separate blobs of a mask.", { image_path }],
  ["find_contours", "Trace the outlines of shapes.", { image_path }],
  ["hough_lines", "Find straight lines.", { image_path }],
  ["hough_circles", "Find circles.", { image_path }],
  ["template_match", "Find where a small image occurs in a larger one.", { image_path, template_path: path }],
  [
    "computer_use",
    "Act on the screen.",
    { action: text("Such as left_click."), coordinate: numbers("The point [x, y].") },
  ],
  ["render_html", "Show an HTML file as a browser would.", { path }],
]

/** OpenVisTool's 23 wrapped schemas: about 19 KB as JSON, like the real list. */
export const OPENVISTOOL_TOOLS = AGENT_TOOLS.map(([name, summary, properties]) => ({
  type: "function",
  function: schema(name, `${summary} ${WORKSPACE_NOTES}`, properties),
}))

/** VC-Tooler's flat schemas: a zoom under the given names, and a tool that is never needed. */
export const vcToolerTools = (zoomName: string, parameter: string) => [
  schema(zoomName, "Show one region of the first image more closely.", { [parameter]: corners }),
  schema("rotate_image", "Turn the first image about its centre.", { angle }),
]
