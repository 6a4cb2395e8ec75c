// The same pages in Firefox, which Playwright can drive only in a build of its own.
import assert from "node:assert/strict";

import { address, count, eventually, host, isHoney, near, require } from "./support.mjs";

const QUIET = { "network.proxy.type": 1, "network.proxy.http": "127.0.0.1", "network.proxy.ssl": "127.0.0.1" };

export async function inFirefox(executablePath) {
  host.meddle = () => false;
  // All but loopback goes to the test's own server as a proxy, which has nothing to give.
  const port = Number(new URL(address("")).port);
  const extraPrefsFirefox = { ...QUIET, "network.proxy.http_port": port, "network.proxy.ssl_port": port, "webgl.force-enabled": true };
  const browser = await require("puppeteer-core").launch({ browser: "firefox", headless: false, executablePath, extraPrefsFirefox });
  try {
    const [page, said] = [await browser.newPage(), []];
    page.on("console", (line) => said.push(line.text()));
    const screenshots = { screenshot: async (options) => Buffer.from(await page.screenshot(options)) };
    const shows = (what, area, test, least) => eventually(what, async () => (await count(screenshots, area, test)) >= least);

    await page.setViewport({ width: 480, height: 480 });
    await page.goto(address("honey-raid"));
    await shows("the menu shows", [80, 145, 320, 60], isHoney, 500);
    await page.keyboard.press("Enter", { delay: 200 });
    await shows("the raid shows its hearts", [80, 0, 90, 32], near([232, 80, 74]), 50);

    await page.evaluateOnNewDocument("window.sceneNumber = 1001");
    await page.setViewport({ width: 200, height: 100 });
    await page.goto(address("promises"));
    await shows("the square shows", [90, 40, 20, 20], near([255, 0, 0]), 400);
    await page.evaluate("document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
    await new Promise((later) => setTimeout(later, 2000));
    await page.mouse.click(40, 60);
    await shows("it is drawn again after a lost context", [30, 50, 20, 20], near([255, 0, 0]), 400);
    await page.reload();
    await shows("it starts again", [90, 40, 20, 20], near([255, 0, 0]), 400);
    assert.ok(await page.evaluate("localStorage.getItem('Probe/exits.save')"), "it saved as the page went");
    await page.keyboard.press("q");
    await page.waitForSelector("main button");
    console.log("Firefox: ok");
  } finally {
    await browser.close();
  }
}
