// Opens a served game in headless Chromium, and saves its picture at 640x400. It fails if the page complains.
// Usage: node capture.mjs FOLDER_WITH_NODE_MODULES URL FILE.png
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";

import { WEBGL, onPath } from "./browsers.mjs";

const [modules, url, path] = process.argv.slice(2);
const { chromium } = createRequire(join(modules, "run.js"))("playwright-core");
const browser = await chromium.launch({ executablePath: onPath("chromium"), args: WEBGL.split(" ") });
try {
  const [page, complaints] = [await browser.newPage({ viewport: { width: 640, height: 400 } }), []];
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("console", (line) => line.type() === "error" && complaints.push(line.text()));
  await page.goto(url);
  await page.waitForSelector("canvas");
  await page.evaluate(async () => {
    for (let frame = 0; frame < 30; frame++) await new Promise(requestAnimationFrame);
  });
  await page.screenshot({ path });
  assert.deepEqual(complaints, []);
} finally {
  await browser.close();
}
