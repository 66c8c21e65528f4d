import { canonicalTarget } from "./canonical/target.ts"
import { llamaFactoryTarget } from "./llama-factory/target.ts"
import { msSwiftTarget } from "./ms-swift/target.ts"
import { oneSearchTarget } from "./onesearch/target.ts"
import { openAiTarget } from "./openai/target.ts"
import { openVisToolTarget } from "./openvistool/target.ts"
import { rllmTarget } from "./rllm/target.ts"
import type { Target } from "./target.ts"
import { trlTarget } from "./trl/target.ts"
import { vcToolerTarget } from "./vc-tooler/target.ts"
import { verlTarget } from "./verl/target.ts"
import { webDatasetTarget } from "./webdataset/target.ts"

export const TARGETS: ReadonlyArray<Target> = [
  canonicalTarget,
  openVisToolTarget,
  vcToolerTarget,
  oneSearchTarget,
  msSwiftTarget,
  llamaFactoryTarget,
  trlTarget,
  verlTarget,
  rllmTarget,
  openAiTarget,
  webDatasetTarget,
]

export const targetNamed = (name: string): Target => TARGETS.find((target) => target.name === name) as Target
