// What players' browsers and networks do to a game. Most checks use the game of `tests/fixtures/probe.rs`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { count, eventually, host, isHoney, isRed as isHeart, near, promisesWasm, root } from "./support.mjs";

const PROBE = { size: [200, 100], scene: 1001 };

/** Waits for the game to say a line that starts so, and takes all up to that. */
async function says(said, start) {
  await eventually(`it says ${start}`, () => said.some((line) => line.startsWith(start)));
  return said.splice(0, said.findIndex((line) => line.startsWith(start)) + 1).pop();
}

async function hasSquare(page, [x, y], color = [255, 0, 0], scale = 1) {
  await eventually(`a square is at ${x}, ${y}`, async () => (await count(page, [x - 4, y - 4, 8, 8], near(color))) === 64 * scale ** 2);
}

async function tells(page, words, offer) {
  await page.getByText(words).waitFor({ timeout: 60_000 });
  assert.doesNotMatch(await page.textContent("main"), /TypeError|JsValue|wasm-function|\{/);
  return page.getByRole("button", { name: offer });
}

/** Playwright's own `evaluate` counts as a gesture. */
async function quietly(page, expression) {
  const devtools = await page.context().newCDPSession(page);
  return (await devtools.send("Runtime.evaluate", { expression, returnByValue: true })).result.value;
}

async function isLoud(page) {
  await quietly(page, "loudest = 0");
  await new Promise((later) => setTimeout(later, 500));
  return quietly(page, "loudest > 0.001");
}

async function quitting(page, complaints, said) {
  await hasSquare(page, [100, 50]);
  await page.keyboard.press("q");
  await says(said, "exit");
  await (await tells(page, "The game has ended.", "Start again")).click();
  await hasSquare(page, [100, 50]);
  await page.keyboard.press("e");
  await tells(page, "a <b>planned</b> error", "Start again");
  assert.match(complaints.pop(), /planned/);
}

/** Each try at the wasm goes wrong in another way, until the last. */
function badNetwork() {
  const head = (response, length) => response.writeHead(200, { "content-length": length });
  const faults = [
    (bytes, response) => head(response, bytes.length).write(bytes.subarray(0, 9000), () => response.destroy()),
    (bytes, response) => head(response, 9000).end(bytes.subarray(0, 9000)),
    (bytes, response) => head(response, bytes.length).write(bytes.subarray(0, 9000)),
    (_, response) => response.writeHead(503).end(),
  ];
  return (url, bytes, response) => url.endsWith(".wasm") && faults.length > 0 && (faults.shift()(bytes, response), true);
}

async function downloading(page, complaints) {
  for (const words of ["the connection was lost", "only part of", "has stopped answering", "answered 503"]) {
    await (await tells(page, words, "Try again")).click();
  }
  await hasSquare(page, [100, 50]);
  assert.equal(host.requests.filter((url) => url.endsWith(".pack")).length, 1, "what has come is kept");
  assert.ok(complaints.splice(0).every((line) => line.startsWith("Failed to load resource")));
}

async function bundleManyFiles() {
  const [assets, site] = [join(root, "many-assets"), join(root, "many")];
  await rm(assets, { recursive: true, force: true });
  for (let number = 0; number < 3000; number++) {
    const name = `folder ${number % 7}/é #${number}.txt`;
    await mkdir(join(assets, `folder ${number % 7}`), { recursive: true });
    await writeFile(join(assets, name), name);
  }
  const bundle = async (version) => {
    await writeFile(join(assets, "version.txt"), version);
    execFileSync(fileURLToPath(new URL("../../web/bundle", import.meta.url)), [promisesWasm, assets, site]);
    return readdir(site);
  };
  const [first, second] = [await bundle("1"), await bundle("2")];
  assert.equal(second.length, 5, "the page, the list, the script, the wasm and a pack");
  assert.deepEqual(second.filter((name) => !first.includes(name)).map((name) => name.split(".")[1]).sort(), ["pack", "txt"]);
}

async function manyFiles(page, _, said) {
  await says(said, "3000 files");
}

async function losingTheGpu(page, complaints) {
  const losses = [
    // WebGPU has no such extension, so the page has kept the device.
    () => page.evaluate(`window.device ? device.destroy() :
      document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext()`),
    async () => (await page.context().browser().newBrowserCDPSession()).send("Browser.crashGpuProcess"),
  ];
  await hasSquare(page, [100, 50]);
  for (const [at, lose] of losses.entries()) {
    await page.evaluate("void (window.old = document.querySelector('canvas'))");
    await lose();
    await page.waitForFunction("!old.isConnected && document.querySelectorAll('canvas').length === 1");
    await hasSquare(page, [5, 5], [255, 255, 0]);
    await page.mouse.click(40 + 100 * at, 70);
    await hasSquare(page, [40 + 100 * at, 70]);
  }
  await page.keyboard.press("q");
  await tells(page, "The game has ended.", "Start again");
}

function keepDevice() {
  if (!window.GPUAdapter) return;
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (...rest) {
    return (window.device = await requestDevice.apply(this, rest));
  };
}

function blockStorage() {
  Object.defineProperty(window, "localStorage", { get() { throw new DOMException("Access is denied", "SecurityError"); } });
}

async function blockedStorage(page, _, said) {
  await hasSquare(page, [100, 50]);
  await page.keyboard.press("s");
  assert.equal(await says(said, "saves"), "saves Ok(None) n.save: the browser does not let this site store data");
}

async function fullStorage(page, _, said) {
  await hasSquare(page, [100, 50]);
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; ) {
      try { localStorage.setItem(key++, "x".repeat(size)); } catch { size >>= 1; }
    }
  });
  await page.keyboard.press("s");
  assert.equal(await says(said, "saves"), "saves Ok(None) n.save: the browser's storage for this site is full");
}

async function honeyRaidWithNoStorage(page) {
  await eventually("the menu shows", async () => (await count(page, [80, 145, 320, 60], isHoney)) > 500);
  await page.mouse.click(240, 318);
  await eventually("the options show", async () => (await count(page, [290, 214, 8, 10], near([255, 243, 214]))) > 40);
  // Leaving them saves.
  await page.keyboard.press("Escape");
  await eventually("Play starts the raid", async () => {
    await page.waitForTimeout(500);
    await page.mouse.click(240, 268);
    return (await count(page, [80, 0, 90, 32], isHeart)) > 50;
  });
}

async function firstGesture(page, _, said) {
  await says(said, "pixels");
  for (const key of ["Escape", "Shift"]) await page.keyboard.press(key);
  assert.deepEqual([await quietly(page, "navigator.userActivation.hasBeenActive"), await isLoud(page)], [false, false]);
  await page.keyboard.press("x");
  await eventually("the loop that began at the start is heard", () => isLoud(page));
}

async function shortcuts(page) {
  await hasSquare(page, [100, 50]);
  // A key that is made by a script does nothing in the browser, so the page stays.
  const isKept = (key, code, ctrlKey) =>
    page.evaluate((fields) => !document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", fields)),
      { key, code, ctrlKey, bubbles: true, cancelable: true });
  const keys = [["F5", "F5"], ["F11", "F11"], ["F12", "F12"], ["r", "KeyR", true], ["l", "KeyL", true], [" ", "Space"], ["r", "KeyR"]];
  const kept = async () => (await Promise.all(keys.map((key) => isKept(...key)))).map(Number).join("");
  assert.equal(await kept(), "0000011");
  await page.keyboard.press("b");
  await eventually("a key that is bound is the game's", async () => (await kept()) === "1000011");
}

async function fullscreen(page, _, said) {
  const is = (state) => eventually(`fullscreen is ${state}`, () => said.findLast((line) => line.startsWith("pixels"))?.endsWith(state));
  await hasSquare(page, [100, 50]);
  await page.keyboard.press("f");
  await page.waitForFunction("document.fullscreenElement");
  await page.waitForTimeout(1500);
  await is("true");
  await page.evaluate("document.exitFullscreen()");
  await is("false");
  await page.evaluate("void (Element.prototype.requestFullscreen = () => Promise.reject(new TypeError('Not granted')))");
  said.length = 0;
  await page.keyboard.press("f");
  await is("false");
}

/** A headless browser's tabs are never hidden, so the page is told that it is. */
async function hiddenTab(page, _, said) {
  const become = (state) => page.evaluate((state) => {
    Object.defineProperty(document, "visibilityState", { value: state, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, state);
  await hasSquare(page, [100, 50]);
  await page.keyboard.press("x");
  await eventually("it hums", () => isLoud(page));
  await become("hidden");
  const clock = (await says(said, "Suspending")).split(" at ")[1];
  await eventually("it is silent", async () => !(await isLoud(page)));
  await become("visible");
  assert.equal(await says(said, "Resumed"), `Resumed at ${clock}`);
  await eventually("it hums again", () => isLoud(page));
  await page.reload();
  assert.ok(await page.evaluate("localStorage.getItem('Probe/exits.save')"), "it saved as the page went");
}

async function emulatedPhone(page, _, said) {
  await says(said, "pixels [400, 200]");
  await page.touchscreen.tap(150, 70);
  await hasSquare(page, [150, 70], [255, 0, 0], 2);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setSafeAreaInsetsOverride", { insets: { left: 30, top: 20 } });
  await hasSquare(page, [35, 25], [255, 255, 0], 2);
  assert.equal(await page.title(), "Probe");
  assert.match(await page.getAttribute("link[rel=icon]", "href"), /^blob:/);
}

function removeWebGl() {
  delete Navigator.prototype.gpu;
  HTMLCanvasElement.prototype.getContext = () => null;
}

async function noWebGl(page, complaints) {
  await tells(page, "This browser cannot draw the game", "Try again");
  assert.equal(complaints.splice(0).length, 1, "the details are in the console");
}

function plugInGamepad() {
  const buttons = Array.from({ length: 17 }, () => ({ pressed: false, touched: false, value: 0 }));
  const fields = { id: "Mock", index: 0, connected: true, mapping: "standard", timestamp: 0, axes: [0, 0, 0, 0] };
  const made = (kind, values) => Object.defineProperties(Object.create(kind.prototype), Object.getOwnPropertyDescriptors(values));
  window.pushButton = (at, value) => Object.assign(buttons[at], { pressed: value > 0, value });
  navigator.getGamepads = () => [made(Gamepad, { ...fields, buttons: buttons.map((button) => made(GamepadButton, button)) })];
}

async function gamepad(page, _, said) {
  const tap = async (at) => {
    for (const value of [1, 0]) await page.evaluate(`pushButton(${at}, ${value})`).then(() => page.waitForTimeout(400));
  };
  await hasSquare(page, [100, 50]);
  await tap(0);
  assert.equal(await says(said, "pressed"), "pressed PadSouth", "the first press counts");
  await page.locator("canvas").blur();
  await says(said, "FocusLost");
  await tap(1);
  await page.locator("canvas").focus();
  await tap(3);
  assert.equal(await says(said, "pressed"), "pressed PadNorth", "the one without the focus does not");
}

export async function provokeMishaps(visit, backend) {
  await visit("promises", { ...PROBE, prepare: keepDevice }, losingTheGpu);
  if (backend === "webgpu") return;
  for (const check of [quitting, fullStorage, firstGesture, shortcuts, fullscreen, hiddenTab]) await visit("promises", PROBE, check);
  await visit("promises", { ...PROBE, meddle: badNetwork() }, downloading);
  await visit("promises", { ...PROBE, prepare: blockStorage }, blockedStorage);
  await visit("honey-raid", { size: [480, 480], prepare: blockStorage }, honeyRaidWithNoStorage);
  await visit("promises", { ...PROBE, scale: 2 }, emulatedPhone);
  await visit("promises", { ...PROBE, prepare: removeWebGl }, noWebGl);
  await visit("promises", { ...PROBE, prepare: plugInGamepad }, gamepad);
  await bundleManyFiles();
  await visit("many", { scene: 1002 }, manyFiles);
}
