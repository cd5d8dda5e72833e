import type { Page } from "@playwright/test";
import { download, expect, fillGaps, goTo, openDemo, openFile, smallCohort, test } from "./support/app.ts";

async function reloadAs(page: Page, device: { hardwareConcurrency: number; deviceMemory: number }) {
  await page.addInitScript((device) => {
    for (const [name, value] of Object.entries(device)) {
      Object.defineProperty(navigator, name, { value, configurable: true });
    }
  }, device);
  await page.reload();
}

test("the pool fits the cores and the memory, and its size changes no result", async ({ page }) => {
  const tables = new Set<string>();
  for (const [hardwareConcurrency, deviceMemory, computing] of [
    [1, 8, 1],
    [32, 8, 16],
    [32, 0.5, 4],
  ]) {
    await goTo(page, "Start");
    await reloadAs(page, { hardwareConcurrency, deviceMemory });
    await openDemo(page);
    await fillGaps(page);
    tables.add((await download(page, "Download CSV")).bytes.toString());
    expect(page.workers()).toHaveLength(computing + 1);
  }
  expect(tables.size).toBe(1);
});

test("a cancel that comes after the last task still changes nothing", async ({ page }) => {
  await page.addInitScript(() => {
    self.Worker = class extends Worker {
      constructor(source: string | URL) {
        super(source);
        this.addEventListener("message", ({ data }) => {
          const isSecondRun = document.body.textContent?.includes("Fill again");
          if (data.Confirm && isSecondRun) document.querySelector<HTMLElement>(".progress button")?.click();
        });
      }
    };
  });
  await page.reload();
  await openFile(page, smallCohort());
  await fillGaps(page);
  const earlier = (await download(page, "Download CSV")).bytes;
  await page.getByLabel("Method").selectOption("Univariate");
  await page.getByRole("button", { name: "Fill again" }).click();
  await expect(page.getByText("Cancelled. Nothing was changed.")).toBeVisible();
  expect((await download(page, "Download CSV")).bytes).toEqual(earlier);
});

test("the table shows each new run's values", async ({ page }) => {
  await openFile(page, { name: "ear.csv", text: "500,1000,2000,4000\n10,,33,50\n" });
  await goTo(page, "Impute");
  await page.getByLabel("Method").selectOption("Interpolation");
  await fillGaps(page);
  const filled = page.getByRole("region", { name: "The table" }).getByTitle("Filled", { exact: true });
  await expect(filled).toHaveText("21.5");
  await page.getByLabel("Filled values").selectOption("5 dB steps");
  await fillGaps(page);
  await expect(filled).toHaveText("20");
});

test("a newly opened table fills its frame without being scrolled", async ({ page }) => {
  await openFile(page, smallCohort());
  const table = page.getByRole("region", { name: "The table" });
  await expect(table.getByRole("rowheader", { name: "17", exact: true })).toBeAttached({ timeout: 5000 });
  await expect(table.getByRole("columnheader", { name: "8000 Hz" })).toBeAttached();
});
