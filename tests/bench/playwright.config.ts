import { defineConfig } from "@playwright/test";
import base from "../playwright.config.ts";

export default defineConfig(base, {
  testMatch: "*.bench.ts",
  outputDir: "../results",
  timeout: 3_600_000,
  expect: { timeout: 600_000 },
  use: {
    actionTimeout: 600_000,
    launchOptions: { ...base.use?.launchOptions, args: ["--js-flags=--expose-gc"] },
  },
  reporter: "./reporter.ts",
});
