import { X } from "lucide-react"
import type { ReactNode } from "react"

const open = (dialog: HTMLDialogElement | null) => dialog?.showModal()

/** The browser's own dialog, which holds the focus, closes on Escape and gives the focus back. */
export function Dialog(props: { title: string; className?: string; onClose: () => void; children: ReactNode }) {
  return (
    <dialog ref={open} closedby="any" aria-label={props.title} className={props.className} onClose={props.onClose}>
      <form method="dialog">
        <h3>{props.title}</h3>
        <button type="submit" className="button quiet" aria-label="Close">
          <X />
        </button>
      </form>
      {props.children}
    </dialog>
  )
}
