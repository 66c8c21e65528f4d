import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { loadSharp } from "@trajmill/io/media/probe"

// Scored rollouts of two tasks, each with its own calls and images.

const PARAMETERS = {
  type: "object",
  properties: { image: { description: "Its number, from 0." }, box: { description: "[x1, y1, x2, y2] in pixels." } },
}
const says = (...content) => ({ role: "assistant", content })
const text = (words) => ({ type: "text", text: words })
const image = (path) => ({ type: "image", path })
const look = (number) => ({ type: "tool_call", name: "look", arguments: { image: number, box: [40, 60, 200, 210] } })

const rollout = (id, task, score, seen, answer) => ({
  plain: 1,
  id,
  tools: [{ name: "look", parameters: PARAMETERS }],
  messages: [
    { role: "user", content: [image("gray.png"), text(`What colour is the ${task}?`)] },
    says({ type: "reasoning", text: `It may be ${answer}.` }, look(0)),
    { role: "tool", content: [image(seen)] },
    says(look(1)),
    { role: "tool", content: [text("Seen.")] },
    says(text(answer)),
  ],
  extra: { task, score },
})

export async function writeRollouts(folder) {
  mkdirSync(folder)
  const sharp = await loadSharp()
  for (const background of ["gray", "green", "red"])
    await sharp({ create: { width: 400, height: 300, channels: 3, background } }).toFile(
      join(folder, `${background}.png`),
    )
  const rows = [
    rollout("right", "door", 1, "green.png", "Green"),
    rollout("wrong", "door", 0, "red.png", "Red"),
    rollout("alone", "roof", 1, "red.png", "Red"),
  ]
  writeFileSync(join(folder, "rollouts.jsonl"), rows.map((row) => JSON.stringify(row)).join("\n"))
}
