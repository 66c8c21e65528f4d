- system: Search before you answer.
- mask-calls: { result: ^Error }
# The invented reasoning has numbers that fit no call.
- coordinates: { to: pixels, stale: keep }
- rename-tool: { from: crop, to: zoom, arguments: { crop: bbox_2d } }
- tools: { keep: used, always: zoom }
- answer: <answer>{answer}</answer>
