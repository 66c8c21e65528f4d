import { ZoomIn, ZoomOut } from "lucide-react"
import { useEffect, useRef, useState } from "react"
import { flushSync } from "react-dom"
import { type Inspected, MarkedImage, type Size } from "./picture.tsx"

const STEP = 1.5
const MOST_ZOOM = 32
/** An image that would fill less of the stage's width or height than this opens at its own size, to be scrolled. */
const SLIVER = 1 / 3
/** From here on, each pixel is shown as a square. */
const COARSE_ZOOM = 4

type Point = { readonly clientX: number; readonly clientY: number }

/** An image that can be zoomed by buttons, keys and Ctrl with the wheel, and moved by dragging. */
export function Zoomable({ slot, marks }: Inspected) {
  const stage = useRef<HTMLDivElement>(null)
  const [natural, setNatural] = useState<Size>([1, 1])
  const [zoom, setZoom] = useState<number>()

  /** The zooms at which it fills the stage one way, the lesser first. A scroll bar may come to take some room. */
  function fitsOf([width, height]: Size) {
    const { offsetWidth = 0, offsetHeight = 0 } = stage.current ?? {}
    return [(offsetWidth - 20) / width, (offsetHeight - 20) / height].sort((a, b) => a - b) as [number, number]
  }

  function open(size: Size) {
    const [whole, filling] = fitsOf(size)
    setNatural(size)
    setZoom(Math.min(MOST_ZOOM, whole < Math.min(1, SLIVER * filling) ? Math.min(1, filling) : whole))
  }

  /** What lies under `fixed`, or in the middle, stays there. */
  function zoomTo(wanted: number, fixed?: Point) {
    const view = stage.current
    const image = stage.current?.querySelector("img")
    if (!view || !image) return
    const frame = view.getBoundingClientRect()
    const before = image.getBoundingClientRect()
    const { clientX = frame.x + frame.width / 2, clientY = frame.y + frame.height / 2 } = fixed ?? {}
    flushSync(() => setZoom(Math.min(MOST_ZOOM, Math.max(wanted, Math.min(1, fitsOf(natural)[0])))))
    const after = image.getBoundingClientRect()
    view.scrollBy(
      after.x + ((clientX - before.x) * after.width) / before.width - clientX,
      after.y + ((clientY - before.y) * after.height) / before.height - clientY,
    )
  }

  const zoomBy = (factor: number, fixed?: Point) => zoomTo((zoom ?? 1) * factor, fixed)
  const fit = () => zoomTo(fitsOf(natural)[0])

  useEffect(() => {
    const zoomIn = () => zoomBy(STEP)
    const done = new AbortController()
    const keys: Record<string, () => void> = {
      "+": zoomIn,
      "=": zoomIn,
      "-": () => zoomBy(1 / STEP),
      0: fit,
      1: () => zoomTo(1),
    }
    const press = ({ key, ctrlKey, metaKey }: KeyboardEvent) => ctrlKey || metaKey || keys[key]?.()
    const wheel = (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return
      event.preventDefault()
      zoomBy(STEP ** Math.max(-1, Math.min(1, -event.deltaY / 100)), event)
    }
    addEventListener("keydown", press, { signal: done.signal })
    // React's own listener is passive, and could not keep the browser from zooming the whole page.
    stage.current?.addEventListener("wheel", wheel, { passive: false, signal: done.signal })
    return () => done.abort()
  })

  return (
    <div className="stack zoomable">
      <div className="toolbar">
        <button type="button" className="button" aria-label="Zoom out" onClick={() => zoomBy(1 / STEP)}>
          <ZoomOut />
        </button>
        <button type="button" className="button" aria-label="Zoom in" onClick={() => zoomBy(STEP)}>
          <ZoomIn />
        </button>
        <button type="button" className="button" onClick={fit}>
          Fit
        </button>
        <button type="button" className="button" onClick={() => zoomTo(1)}>
          Actual size
        </button>
        {zoom && <output className="note">{Math.round(100 * zoom)}%</output>}
      </div>
      <div
        className="stage"
        ref={stage}
        data-zoom={zoom && (zoom >= COARSE_ZOOM ? "coarse" : "fine")}
        onPointerMove={({ buttons, pointerType, movementX, movementY, target, currentTarget }) => {
          // The stage itself is the target while its scroll bar is dragged.
          if (buttons === 1 && pointerType === "mouse" && target !== currentTarget)
            currentTarget.scrollBy(-movementX, -movementY)
        }}
      >
        <MarkedImage slot={slot} marks={marks} zoom={zoom} onLoad={open} />
      </div>
    </div>
  )
}
