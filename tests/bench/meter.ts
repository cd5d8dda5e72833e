// Measures a user's steps one after another: their time, their hold on the page's thread, and memory.
import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { print, timeCommand } from "./timing.ts";

/** Of the tab's process, which holds the workers too, in MB. Only Linux says. */
export async function tabMemory(page: Page, measure: "VmHWM" | "RssAnon"): Promise<number> {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
  await session?.detach();
  const kilobytes = async ({ id }: { id: number }) => {
    const status = await readFile(`/proc/${id}/status`, "utf8").catch(() => "");
    return Number(new RegExp(`${measure}:\\s*(\\d+)`).exec(status)?.[1] ?? 0);
  };
  const tabs = processInfo.filter(({ type }) => type === "renderer");
  return Math.round(Math.max(...(await Promise.all(tabs.map(kilobytes)))) / 1024);
}

/** Starts watching the page's thread. The function that it returns gives the longest task since its last call. */
async function watchLongTasks(page: Page): Promise<() => Promise<number>> {
  const durations = await page.evaluateHandle(() => {
    const durations: number[] = [];
    const note = (list: PerformanceObserverEntryList) =>
      durations.push(...list.getEntries().map((task) => task.duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
    return durations;
  });
  return () =>
    durations.evaluate(async (durations) => {
      // Charts are drawn in the frames after a result.
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      return Math.max(0, ...durations.splice(0));
    });
}

/**
 * Gives a function that times `act` in the page and then, if there is one, the `command` that does the same.
 * An `act` that returns a number has timed itself.
 */
export async function meter(page: Page, about: { source: string; rows: number }) {
  await page.evaluate(() => self.otolab.launcher().then(() => {}));
  const longestTask = await watchLongTasks(page);
  return async (workload: string, act: () => Promise<unknown>, ...command: string[]) => {
    const start = performance.now();
    const timed = await act();
    const seconds = typeof timed === "number" ? timed : (performance.now() - start) / 1000;
    const figures = { longest_task_ms: await longestTask(), peak_mb: await tabMemory(page, "VmHWM") };
    print({ workload, ...about, interface: "browser", seconds, ...figures });
    if (command.length) print({ workload, ...about, interface: "cli", seconds: timeCommand(...command) });
  };
}
