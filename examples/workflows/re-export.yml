# A nightly re-export on your own runner, whose disk keeps the snapshots and the dataset between runs.
# The runner must be of version 2.327.1 or later, as these actions run on Node 24.
# Copy this to .github/workflows/, and examples/re-export.yaml to trajmill.yaml.
# Set the repository variable TRAJMILL_PACKAGE to a git URL with a commit, or to a tarball's URL or absolute path.
# To publish, set the variable HUB_DATASET to hf://datasets/OWNER/NAME, and the secret HF_TOKEN to a token that may write.
name: Re-export

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: re-export

env:
  # Both lie outside the workspace, which a checkout cleans. The cache is inside the dataset.
  DATASET: /srv/trajmill/dataset
  LAST_REPORTED: /srv/trajmill/last-reported

defaults:
  run:
    shell: bash

jobs:
  export:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install
        env:
          PACKAGE: ${{ vars.TRAJMILL_PACKAGE }}
        run: |
          # A global install straight from git can collide with the install that npm starts to build it.
          cd "$RUNNER_TEMP"
          tarball=$(npm pack --allow-git=all "${PACKAGE:?set the variable TRAJMILL_PACKAGE}" | tail -n 1)
          npm install --global "./$tarball"
      - name: Export
        run: |
          mkdir -p report
          trajmill run --json > report/run.json
      - name: Verify
        run: trajmill verify "$DATASET" --sample 2% --repair --json > report/verify.json
      - name: Compare with the last report
        run: trajmill diff "$LAST_REPORTED" "$DATASET" --save --markdown | tee report/diff.md >> "$GITHUB_STEP_SUMMARY"
      - name: Publish
        if: vars.HUB_DATASET != ''
        env:
          HUB_DATASET: ${{ vars.HUB_DATASET }}
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
        run: trajmill publish "$DATASET" "$HUB_DATASET" --json > report/publish.json
      - name: Collect the rejects
        if: always()
        run: |
          # A run that failed its gate leaves them in .trajmill.
          for file in "$DATASET/rejects.jsonl" "$DATASET/.trajmill/rejects.jsonl"; do
            if [ -f "$file" ]; then cp "$file" report/; fi
          done
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: report
