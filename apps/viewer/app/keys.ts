import { useLayoutEffect } from "react"

/** Text fields and dialogs keep all keys, and a player those that seek or set its volume. */
function isTaken({ target, key }: KeyboardEvent) {
  const within = (selector: string) => target instanceof Element && target.closest(selector) !== null
  return within("input:not([type=checkbox]), select, dialog") || (key.startsWith("Arrow") && within("video"))
}

/** Keys for the whole page. They give way to the browser's own. */
export function useKeys(actions: Readonly<Record<string, ((event: KeyboardEvent) => unknown) | undefined>>) {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const action = actions[event.key]
      if (!action || isTaken(event) || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return
      event.preventDefault()
      action(event)
    }
    addEventListener("keydown", listen)
    return () => removeEventListener("keydown", listen)
  })
}
