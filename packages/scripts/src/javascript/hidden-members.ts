import type { Runtime } from "node:inspector"
import type { Import } from "./thread-setup.ts"

/** The variables that a function closes over, or the private fields of an instance, as they are now. */
export type ReadHidden = (value: object) => Map<string, unknown>

/**
 * The language cannot show these, but the thread's own inspector can. It opens no port.
 * A script's thread runs this function from its text, so it must use nothing outside itself.
 */
export async function hiddenMembers(load: Import): Promise<ReadHidden> {
  const inspector = await load<typeof import("node:inspector")>("node:inspector").catch(() => undefined)
  // Node can be built without it.
  if (inspector === undefined) return () => new Map()
  const session = new inspector.Session()
  session.connect()

  /** A session on its own thread answers at once. */
  function post<Result>(method: string, parameters: object): Result {
    let answer: unknown
    session.post(method, parameters, (_, result) => {
      answer = result
    })
    return answer as Result
  }

  // Values cross between this code and the inspector's handles in a box that both know.
  const box: { value?: unknown } = {}
  Reflect.set(globalThis, "trajmillBox", box)
  const { objectId } = post<Runtime.EvaluateReturnType>("Runtime.evaluate", { expression: "trajmillBox" }).result
  Reflect.deleteProperty(globalThis, "trajmillBox")
  const objectGroup = "hidden-members"
  const callOnBox = (functionDeclaration: string, ...args: object[]) =>
    post<Runtime.EvaluateReturnType>("Runtime.callFunctionOn", {
      objectId,
      objectGroup,
      functionDeclaration,
      arguments: args,
    }).result

  function fetchValue({ objectId, value, unserializableValue }: Runtime.RemoteObject): unknown {
    if (objectId === undefined) return unserializableValue ?? value
    callOnBox("function (value) { this.value = value }", { objectId })
    return box.value
  }

  type Properties = { name: string; value?: Runtime.RemoteObject }[] | undefined
  return (value) => {
    box.value = value
    const handle = callOnBox("function () { return this.value }")
    const found = post<{ internalProperties: Properties; privateProperties: Properties } | undefined>(
      "Runtime.getProperties",
      { objectId: handle.objectId, ownProperties: true },
    )
    const members = new Map<string, unknown>()
    for (const field of found?.privateProperties ?? [])
      if (field.value) members.set(field.name, fetchValue(field.value))
    const scopes = found?.internalProperties?.find(({ name }) => name === "[[Scopes]]")?.value
    // From the outermost in, so that an inner variable hides an outer one, as it does in the code.
    const chain = Array.from((scopes ? fetchValue(scopes) : []) as { description: string; object: object }[]).reverse()
    for (const { description, object } of chain) {
      if (description === "Global") continue
      for (const [name, member] of Object.entries(object)) members.set(name, member)
    }
    post("Runtime.releaseObjectGroup", { objectGroup })
    return members
  }
}
