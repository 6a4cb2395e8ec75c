// A loopback server for the bundles, and ways to look at a page.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join, normalize } from "node:path";

export const [root, promisesWasm, ...wanted] = process.argv.slice(2);
export const require = createRequire(join(root, "run.js"));
export const { PNG } = require("pngjs");

const TYPES = { ".html": "text/html", ".js": "text/javascript" };
/** `meddle` may answer a request in the server's place, and returns whether it has. */
export const host = { meddle: () => false, requests: [] };
export const server = createServer(async (request, response) => {
  const path = join(root, normalize(decodeURIComponent(request.url.split("?")[0])));
  const bytes = await readFile(path).catch(() => null);
  host.requests.push(request.url);
  if (!bytes) response.writeHead(404).end();
  else if (!(await host.meddle(request.url, bytes, response))) {
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
  }
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
export const address = (bundle) => `http://127.0.0.1:${server.address().port}/${bundle}/index.html`;

export const near = (color) => (pixel) => color.every((value, channel) => Math.abs(pixel[channel] - value) <= 12);
export const [isHoney, isRed, isBlack] = [near([255, 201, 51]), near([232, 80, 74]), near([0, 0, 0])];

/** How many pixels of a rectangle pass a test. */
export async function count(page, [x, y, width, height], test) {
  const { data } = PNG.sync.read(await page.screenshot({ clip: { x, y, width, height } }));
  return Array.from({ length: data.length / 4 }, (_, at) => data.subarray(4 * at)).filter(test).length;
}

export async function eventually(what, holds) {
  for (let tries = 0; tries < 200; tries++) {
    // A page that has not been painted yet gives no screenshot.
    if (await Promise.resolve(holds()).catch((error) => (/Unable to capture/.test(error) ? false : Promise.reject(error)))) return;
    await new Promise((later) => setTimeout(later, 100));
  }
  assert.fail(what);
}

/** Notes which kinds of canvas context are asked for, and the loudest sample that is queued to be played. */
export function spy() {
  Object.assign(window, { contexts: [], loudest: 0, progress: new Set() });
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    window.contexts.push(kind);
    return getContext.call(this, kind, ...rest);
  };
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (...rest) {
    if (this.context.state === "running") window.loudest = Math.max(window.loudest, ...this.buffer.getChannelData(0));
    return start.apply(this, rest);
  };
  new MutationObserver((changes) => changes.forEach(({ target }) => window.progress.add(target.position)))
    .observe(document, { subtree: true, attributeFilter: ["value"] });
}

/** A page that goes into the browser's cache is suspended, as a game on a phone is. */
export const turn = (page, kind) => page.evaluate(`dispatchEvent(new PageTransitionEvent("${kind}", { persisted: true }))`);
