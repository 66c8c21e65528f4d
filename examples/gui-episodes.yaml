# GUI episodes as a row for each action, with the last three screenshots.
sources: { episodes: data/episodes.jsonl }
read: { episodes: reading/gui_episodes.py }
media-root: { episodes: invented-snapshots/openvistool } # where the screenshots' paths start
transform:
  - system: You operate a computer. Reply with one action.
  - tools: { schemas: gui-tools.yaml }
  - coordinates: { to: model, from: { click.point: pixels }, image: latest }
  - per-turn: { keep-images: 3 }
exports:
  - out: out/gui
    to: ms-swift
