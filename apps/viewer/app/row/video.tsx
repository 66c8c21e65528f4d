import { counted } from "@trajmill/model/finding"
import { Copy, Maximize2 } from "lucide-react"
import { type KeyboardEvent, type SyntheticEvent, use, useRef, useState } from "react"
import { printSlot } from "../../src/filter.ts"
import { hrefOf } from "../location.ts"
import { Thumbnail } from "../parts/row-link.tsx"
import { mediaUrl } from "../requests.ts"
import { AlsoIn, Picture, RowContext, Unreadable } from "./picture.tsx"

/** Chromium tells the page of no key while one of a player's own controls has the focus, as it does after a click. */
function leaveControls({ currentTarget: player }: SyntheticEvent<HTMLVideoElement>) {
  if (document.activeElement !== player || !player.matches(":hover")) return
  player.blur()
  player.focus({ preventScroll: true })
}

/** A video's file, if it has one, over the strip of its frames. Each follows the other. */
export function Video({ slot }: { slot: number }) {
  const { row, inspect } = use(RowContext)
  const player = useRef<HTMLVideoElement>(null)
  const strip = useRef<HTMLDivElement>(null)
  const [current, setCurrent] = useState(0)
  const [unplayable, setUnplayable] = useState(false)
  const { id } = row.summary
  const frames = [...row.media.entries()]
    .filter(([, item]) => item.video === slot)
    .map(([own, { frame_index, fps }], place) => ({ slot: own, index: frame_index ?? place, fps }))
  const targets = new Set(row.targets?.frames?.map((frame) => frame.frame_index))
  const plays = row.media[slot]?.kind === "video" && !unplayable
  const shown = frames[current]

  function choose(place: number) {
    const frame = frames[place]
    if (!frame) return
    setCurrent(place)
    // The middle of a frame's time, since its very start may round to the frame before.
    if (player.current && frame.fps) player.current.currentTime = (frame.index + 0.5) / frame.fps
  }

  function follow(time: number) {
    const place = frames.findLastIndex(({ index, fps }) => fps !== null && index / fps <= time)
    const button = strip.current?.children[place] as HTMLElement | undefined
    if (!button || place === current) return
    setCurrent(place)
    strip.current?.scrollTo({ left: button.offsetLeft - strip.current.clientWidth / 2, behavior: "smooth" })
  }

  function reveal(place: number) {
    choose(place)
    ;(strip.current?.children[place] as HTMLElement | undefined)?.focus()
  }

  function step(event: KeyboardEvent, from: number) {
    const place = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: frames.length - 1 }[event.key]
    if (place === undefined) return
    event.preventDefault()
    reveal(place)
  }

  return (
    <div className="video">
      {plays && (
        <video
          ref={player}
          src={mediaUrl(row.summary, slot)}
          controls
          muted
          onTimeUpdate={(event) => follow(event.currentTarget.currentTime)}
          onError={() => setUnplayable(true)}
          onPlay={leaveControls}
          onPause={leaveControls}
          onSeeked={leaveControls}
          onVolumeChange={leaveControls}
        />
      )}
      {unplayable && <Unreadable slot={slot} />}
      {row.media[slot]?.kind === "video" && (row.uses[slot] ?? 1) > 1 && (
        <a href={hrefOf("/rows", [["image", printSlot(id, slot)]])}>
          <AlsoIn slot={slot} />
        </a>
      )}
      {!plays && shown && <Picture key={shown.slot} slot={shown.slot} />}
      {shown && (
        <>
          <div className="strip" ref={strip}>
            {frames.map((frame, place) => (
              <button
                key={frame.slot}
                type="button"
                tabIndex={place === current ? 0 : -1}
                aria-label={`Frame ${frame.index}${targets.has(frame.index) ? ", a target" : ""}`}
                aria-pressed={place === current}
                data-tone={targets.has(frame.index) ? "judge" : undefined}
                onClick={() => choose(place)}
                onKeyDown={(event) => step(event, place)}
              >
                <Thumbnail row={row.summary} slot={frame.slot} />
                <span>
                  {frame.index} {targets.has(frame.index) && "target"}
                  {(row.uses[frame.slot] ?? 1) > 1 && <Copy aria-label="Other rows use it too" />}
                </span>
              </button>
            ))}
          </div>
          <div className="toolbar">
            <span className="note grow">
              {counted(frames.length, "frame")}
              {shown.fps !== null && ` at ${shown.fps} fps`}
              {targets.size > 0 && ". Only the judge knows which are targets."}
            </span>
            {[...frames.entries()]
              .filter(([, frame]) => targets.has(frame.index))
              .map(([place, { index }]) => (
                <button key={place} type="button" className="chip" data-tone="judge" onClick={() => reveal(place)}>
                  Go to {index}
                </button>
              ))}
            <button type="button" className="button" onClick={() => inspect({ slot: shown.slot })}>
              <Maximize2 /> Frame {shown.index}
            </button>
          </div>
        </>
      )}
    </div>
  )
}
