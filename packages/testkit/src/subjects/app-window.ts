import { Canvas, INK, MUTED, RULE, WHITE } from "../drawing/canvas.ts"
import { itemAt, type Random } from "../random/random.ts"
import { boxAround, COLOURS, HEIGHT, type Subject, WIDTH } from "./subject.ts"

const APPS = ["Mail", "Notes", "Photos", "Calendar", "Music", "Maps"]
const PANES = ["General", "Account", "Privacy", "Display", "Advanced"]
const SETTINGS = ["Dark mode", "Auto save", "Notifications", "Cloud sync", "Spell check", "Sounds", "Auto update"]
const TOP = 92
const ROW = 54

export function appWindow(random: Random): Subject {
  const app = random.pick(APPS)
  const colour = random.pick(COLOURS).hex
  const openPane = random.pick(PANES)
  const switches = random
    .shuffled(SETTINGS)
    .slice(0, 5)
    .map((label) => ({ label, on: random.between(0, 1) === 1 }))
  const asked = random.between(0, switches.length - 1)
  const { label, on } = itemAt(switches, asked)
  const state = on ? "on" : "off"

  function draw(): Canvas {
    const canvas = new Canvas(WIDTH, HEIGHT, "#94a3b8")
    canvas.roundedRectangle(20, 20, 600, 360, 10, "#f1f5f9")
    canvas.rectangle(180, 62, 440, 304, WHITE)
    canvas.rectangle(20, 61, 600, 1, "#cbd5e1")
    for (const [n, light] of ["#f87171", "#fbbf24", "#34d399"].entries()) canvas.disc(42 + n * 22, 41, 7, light)
    canvas.centredText(WIDTH / 2, 34, `${app} Settings`)
    for (const [n, pane] of PANES.entries()) {
      if (pane === openPane) canvas.roundedRectangle(30, 76 + n * 42, 140, 34, 6, colour)
      canvas.text(44, 86 + n * 42, pane, pane === openPane ? WHITE : MUTED)
    }
    for (const [n, setting] of switches.entries()) {
      const y = TOP + n * ROW
      canvas.text(208, y + 6, setting.label, INK)
      canvas.roundedRectangle(540, y, 52, 26, 13, setting.on ? colour : "#cbd5e1")
      canvas.disc(setting.on ? 579 : 553, y + 13, 10, WHITE)
      canvas.rectangle(208, y + 40, 384, 1, RULE)
    }
    return canvas
  }

  return {
    draw,
    question: `Is ${label} turned on in the ${app} settings?`,
    answer: on ? "Yes" : "No",
    focus: {
      box: boxAround(496, TOP + asked * ROW - 22, 140, 70),
      name: `the ${label} switch`,
      finding: `The ${label} switch is at the right of its row, and it is ${state}.`,
    },
    context: { box: boxAround(20, 20, 260, 280), name: "the sidebar", finding: `The ${openPane} pane is open.` },
  }
}
