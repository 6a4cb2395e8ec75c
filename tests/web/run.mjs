// Runs the bundles in headless Chromium, on WebGL2 and on WebGPU, and in Firefox.
// Usage: node run.mjs FOLDER_OF_BUNDLES PROMISES_WASM [CHECK...]. The folder also has the node_modules.
import assert from "node:assert/strict";
import { join } from "node:path";

import { WEBGL, WEBGPU, onPath } from "./browsers.mjs";
import { inFirefox } from "./firefox.mjs";
import { playGames } from "./games.mjs";
import { provokeMishaps } from "./mishaps.mjs";
import { address, host, require, root, server, spy, wanted } from "./support.mjs";

const { chromium } = require("playwright-core");

/** Opens a bundle, and returns what a check of it does. It fails if the page has a complaint that the check has not taken. */
async function visit(browser, backend, bundle, { size = [320, 180], scene = 0, scale = 1, meddle, prepare }, check) {
  if (wanted.length > 0 && !wanted.includes(check.name)) return;
  const page = await browser.newPage({ viewport: { width: size[0], height: size[1] }, deviceScaleFactor: scale, hasTouch: true });
  const [complaints, said] = [[], []];
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("console", (line) => {
    if (line.type() === "error" || /multiplane/.test(line.text())) complaints.push(line.text());
    else if (line.type() === "info") said.push(line.text());
  });
  for (const script of [spy, `window.sceneNumber = ${scene}`, prepare ?? ""]) await page.addInitScript(script);
  Object.assign(host, { meddle: meddle ?? (() => false), requests: [] });
  await page.goto(address(bundle), { waitUntil: "commit" });
  try {
    const result = await check(page, complaints, said);
    assert.equal(await page.evaluate(`contexts.at(-1) ?? "${backend}"`), backend);
    assert.deepEqual(complaints, []);
    console.log(`${check.name}${bundle === "promises" && scene < 1000 ? ` ${scene}` : ""} on ${backend}: ok`);
    return result;
  } catch (error) {
    console.error(`${check.name} on ${backend} has failed:`, { complaints, said });
    throw error;
  } finally {
    await page.screenshot({ path: join(root, `${check.name}-${backend}.png`) });
    await page.close();
  }
}

try {
  for (const [backend, flags] of [["webgl2", WEBGL], ["webgpu", WEBGPU]]) {
    const browser = await chromium.launch({ executablePath: onPath("chromium"), args: flags.split(" ") });
    try {
      await playGames((...rest) => visit(browser, backend, ...rest));
      await provokeMishaps((...rest) => visit(browser, backend, ...rest), backend);
    } finally {
      await browser.close();
    }
  }
  if (wanted.length === 0 || wanted.includes(inFirefox.name)) await inFirefox(onPath("firefox-esr"));
} finally {
  server.closeAllConnections();
  server.close();
}
