import { canonicalTarget } from "./canonical/target.ts"
import { oneSearchTarget } from "./onesearch/target.ts"
import { openVisToolTarget } from "./openvistool/target.ts"
import type { Target } from "./target.ts"
import { vcToolerTarget } from "./vc-tooler/target.ts"

export const TARGETS: ReadonlyArray<Target> = [canonicalTarget, openVisToolTarget, vcToolerTarget, oneSearchTarget]

export const targetNamed = (name: string): Target => TARGETS.find((target) => target.name === name) as Target
