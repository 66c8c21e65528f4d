import { counted } from "@trajmill/model/finding"
import { extentOf, type Shape } from "@trajmill/model/geometry/convention"
import { Copy, ImageOff } from "lucide-react"
import { createContext, use, useState } from "react"
import type { Drawing, ShownRow } from "../../src/api.ts"
import { mediaUrl, namesOf, useApi } from "../requests.ts"

export interface Inspected {
  readonly slot: number
  readonly marks?: Drawing
}

export const RowContext = createContext({} as { row: ShownRow; inspect: (item: Inspected) => void })

export type Size = readonly [width: number, height: number]

function edgesOf(scale: Drawing["scale"], [width, height]: Size): Size {
  if (typeof scale === "number") return [scale, scale]
  const extent = extentOf(scale, { width, height })
  return [extent.width, extent.height]
}

function Shapes({ shapes, size }: { shapes: ReadonlyArray<Shape>; size: Size }) {
  const across = (value: number) => `${(100 * value) / size[0]}%`
  const down = (value: number) => `${(100 * value) / size[1]}%`
  return (
    <svg className="marks" aria-hidden="true">
      {shapes.map(({ type, at: [x1 = 0, y1 = 0, x2 = 0, y2 = 0] }, place) => {
        const key = `${place}`
        if (type === "point") return <circle key={key} cx={across(x1)} cy={down(y1)} r={7} />
        if (type === "line") return <line key={key} x1={across(x1)} y1={down(y1)} x2={across(x2)} y2={down(y2)} />
        const width = across(Math.abs(x2 - x1))
        const height = down(Math.abs(y2 - y1))
        return <rect key={key} x={across(Math.min(x1, x2))} y={down(Math.min(y1, y2))} width={width} height={height} />
      })}
    </svg>
  )
}

/** Says why an item did not load, which an image or a player does not tell. */
export function Unreadable({ slot }: { slot: number }) {
  const { row } = use(RowContext)
  const { error, data } = useApi("facts", namesOf(row.summary, slot))
  return (
    <span className="unreadable note">
      <ImageOff /> {error?.message ?? (data && `This browser cannot show the file (${data.mime}).`)}
    </span>
  )
}

const LEAST_SIDE = 64

/** Without a `zoom`, the style sheet bounds it, and a tiny image is enlarged. */
export function MarkedImage({
  slot,
  marks,
  zoom,
  onLoad,
}: Inspected & { zoom?: number; onLoad?(natural: Size): void }) {
  const { row } = use(RowContext)
  const [natural, setNatural] = useState<Size | "broken">()
  const item = row.media[slot]
  if (natural === "broken") return <Unreadable slot={slot} />
  const factor = zoom ?? (natural && Math.max(...natural) < LEAST_SIDE ? LEAST_SIDE / Math.max(...natural) : undefined)
  const width = natural && factor && Math.max(1, Math.floor(natural[0] * factor))
  const size = marks && natural && edgesOf(marks.scale, natural)
  return (
    <span className="marked">
      <img
        src={mediaUrl(row.summary, slot, "picture")}
        alt={item?.path ?? `Media item ${slot + 1}`}
        width={width}
        loading="lazy"
        draggable={false}
        onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) => {
          setNatural([naturalWidth, naturalHeight])
          onLoad?.([naturalWidth, naturalHeight])
        }}
        onError={() => setNatural("broken")}
      />
      {size && <Shapes shapes={marks.shapes} size={size} />}
    </span>
  )
}

/** Marks media that other rows use too. */
export function AlsoIn({ slot }: { slot: number }) {
  const others = (use(RowContext).row.uses[slot] ?? 1) - 1
  return (
    others > 0 && (
      <span className="chip also-in" data-tone="accent">
        <Copy /> also in {counted(others, "other row")}
      </span>
    )
  )
}

/** An image in its place. A click opens it large, with the other rows that use it. */
export function Picture({ slot, marks, caption }: Inspected & { caption?: string }) {
  const { inspect } = use(RowContext)
  return (
    <button type="button" className="picture" title="Enlarge" onClick={() => inspect({ slot, marks })}>
      <MarkedImage slot={slot} marks={marks} />
      {caption && <span className="note">{caption}</span>}
      <AlsoIn slot={slot} />
    </button>
  )
}
