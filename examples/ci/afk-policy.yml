# Copy to .github/workflows/, and set the repository variable AFK_GIT_URL to where your team clones afk from.
name: afk policy

on:
  pull_request:
    paths: ["**/afk.policy.yaml", "afk.shared/**"]

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install afk
        run: npm install -g --install-links "git+$AFK_GIT_URL"
        env:
          AFK_GIT_URL: ${{ vars.AFK_GIT_URL }}
      - name: Test
        run: afk policy test --coverage --format github
      - name: Lint
        run: afk policy lint
      - name: Show what changes
        run: afk policy diff "origin/$GITHUB_BASE_REF" --format markdown >> "$GITHUB_STEP_SUMMARY"
