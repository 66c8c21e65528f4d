# Converts datasets from the Hugging Face Hub into an S3 bucket every night, on a hosted runner that keeps nothing.
# The run's cache lies in the bucket, so an unchanged commit fetches no data, and a run that is cut off goes on
# the next time. Copy this to .github/workflows/, edit SOURCES, and set these in the repository:
#   variables  TRAJMILL_REPOSITORY (OWNER/NAME of trajmill's source), TRAJMILL_REF (its tag or commit),
#              DATASET_URL (s3://BUCKET/PREFIX), and if needed AWS_REGION and AWS_ENDPOINT_URL
#   secrets    AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, and HF_TOKEN for a higher quota or a gated dataset
name: Hub to S3

on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: hub-to-s3

jobs:
  convert:
    runs-on: ubuntu-latest
    # A hosted job ends after six hours in any case.
    timeout-minutes: 350
    defaults:
      run:
        shell: bash
    env:
      SOURCES: hf://datasets/OneSearch-VL/OneSearch-VL-RL-10K
      OUT: ${{ vars.DATASET_URL }}
    steps:
      - uses: actions/checkout@v6
        with:
          repository: ${{ vars.TRAJMILL_REPOSITORY }}
          ref: ${{ vars.TRAJMILL_REF }}
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install trajmill
        run: |
          tarball=$(npm pack | tail -n 1)
          npm install --global "./$tarball"
      - name: Convert and verify
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          AWS_REGION: ${{ vars.AWS_REGION || 'us-east-1' }}
          AWS_ENDPOINT_URL: ${{ vars.AWS_ENDPOINT_URL }}
        run: |
          read -r -a sources <<<"$SOURCES"
          trajmill convert "${sources[@]}" --out "$OUT" --json >convert.json
          trajmill verify "$OUT" --json >verify.json
      - name: Keep the reports
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: reports
          path: |
            convert.json
            verify.json
