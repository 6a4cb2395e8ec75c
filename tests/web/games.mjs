// Plays five examples, and the scenes of `promises.rs`.
import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";

import { PNG, count, eventually, isBlack, isHoney, isRed, near, root, turn } from "./support.mjs";

async function titleScreen(page) {
  // The progress bar has the colour of the logo.
  await page.waitForSelector("canvas");
  await eventually("the logo shows", async () => (await count(page, [80, 0, 320, 240], isHoney)) > 100);
  assert.equal(await count(page, [0, 0, 79, 480], isBlack), 79 * 480, "the bars are black");
  assert.ok(await page.evaluate("progress.size > 1 && progress.has(1)"), "the bar fills");
}

async function honeyRaid(page) {
  // The slider for music, whose knob is cream.
  const knob = async (x) => (await count(page, [x - 4, 214, 8, 10], near([255, 243, 214]))) > 40;
  const options = async () => {
    await eventually("the menu shows", async () => (await count(page, [80, 145, 320, 60], isHoney)) > 500);
    assert.equal(await page.evaluate("loudest"), 0, "nothing plays before a gesture");
    await page.touchscreen.tap(240, 318);
  };
  await options();
  await eventually("a touch opens the options", () => knob(294));
  await eventually("music plays", () => page.evaluate("loudest > 0.01"));
  await page.mouse.click(330, 219);
  await eventually("a click moves the slider", () => knob(330));
  // With the options still open.
  await page.reload();
  await options();
  await eventually("the options are loaded", () => knob(330));
  for (const key of ["Escape", "ArrowUp", "Enter"]) await page.keyboard.press(key, { delay: 400 });
  await eventually("the raid shows its hearts", async () => (await count(page, [80, 0, 90, 32], isRed)) > 50);

  const isMoving = async () => !(await page.screenshot()).equals(await page.screenshot());
  const isLoud = async () => {
    await page.evaluate("loudest = 0");
    await page.waitForTimeout(500);
    return page.evaluate("loudest > 0.001");
  };
  await turn(page, "pagehide");
  await eventually("a suspended game is still and silent", async () => !(await isMoving()) && !(await isLoud()));
  await turn(page, "pageshow");
  await eventually("a resumed game moves and sounds", async () => (await isMoving()) && (await isLoud()));
  await eventually("a resumed game has its art", async () => (await count(page, [80, 0, 90, 32], isRed)) > 20);
}

/** At half its size. The first tower's pot is at (310, 156) in the page. */
async function slingshot(page) {
  const potAt = [300, 145, 20, 22];
  await eventually("a pot stands on its tower", async () => (await count(page, potAt, isHoney)) > 10);
  await page.waitForTimeout(1500);
  assert.ok((await count(page, potAt, isHoney)) > 10, "the tower stays up");
  await page.mouse.move(70, 185);
  await page.mouse.down();
  await page.waitForTimeout(300);
  await page.mouse.move(48, 209);
  await page.waitForTimeout(300);
  await page.mouse.up();
  await eventually("a stone knocks it off", async () => (await count(page, potAt, isHoney)) === 0);
}

/** At half its size. */
async function hive(page) {
  const clickUntil = (what, [x, y], isDone) =>
    eventually(what, async () => (await isDone()) || (await page.mouse.click(x, y), await page.waitForTimeout(400), false));
  const isBoard = async (area) => (await count(page, area, near([26, 16, 21]))) === area[2] * area[3];
  const hasSpeech = async () => (await isBoard([200, 213, 80, 5])) && (await count(page, [10, 18, 85, 6], isHoney)) > 400;
  await eventually("the title shows", async () => (await count(page, [160, 40, 160, 70], isHoney)) > 900);
  await clickUntil("a new game is offered", [170, 136], () => isBoard([165, 66, 20, 28]));
  await clickUntil("the queen speaks, under a full health bar", [240, 168], hasSpeech);
  await clickUntil("she has finished", [398, 238], async () => !(await hasSpeech()));
  const northOfHome = () => count(page, [434, 30, 12, 23], ([red, , blue]) => red > 200 && blue < 120);
  assert.equal(await northOfHome(), 0);
  await page.keyboard.down("w");
  await eventually("the bee leaves home on the map", async () => (await northOfHome()) > 0);
  await page.keyboard.up("w");
  await eventually("it is heard", () => page.evaluate("loudest > 0.01"));
}

/** At its own size. What the name field holds is read by copying it. */
async function cards(page) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const devtools = await page.context().newCDPSession(page);
  const hasKeyboard = () => page.evaluate("document.activeElement.tagName === 'INPUT'");
  const holds = (text) =>
    eventually(`the field holds ${text}`, async () => {
      await page.keyboard.press("Control+a", { delay: 100 });
      await page.keyboard.press("Control+c");
      await page.keyboard.press("End");
      return (await page.evaluate("navigator.clipboard.readText()")) === text;
    });
  const [isWood, isPaper] = [near([61, 43, 51]), near([255, 248, 232])];
  await eventually("the menu slides in", async () => (await count(page, [330, 140, 6, 20], isWood)) === 120);
  await page.waitForTimeout(1000);

  await page.touchscreen.tap(180, 92);
  await eventually("a tap asks for the keyboard", hasKeyboard);
  await page.keyboard.type("Ann Lee");
  await page.keyboard.press("Backspace");
  await holds("Ann Le");
  await page.evaluate("navigator.clipboard.writeText('ïs')");
  await page.keyboard.press("Control+v");
  await holds("Ann Leïs");
  // An input method, and then a phone's keyboard, which sends text and deletions with no keys.
  await devtools.send("Input.imeSetComposition", { text: "e", selectionStart: 1, selectionEnd: 1 });
  await devtools.send("Input.insertText", { text: "é" });
  await page.keyboard.insertText("xyz");
  await page.evaluate("document.execCommand('delete'), document.execCommand('delete')");
  await holds("Ann Leïséx");
  await page.mouse.click(300, 92);
  await page.keyboard.type("!", { delay: 100 });
  await holds("Ann Leïséx!");
  await page.keyboard.press("Enter");
  await eventually("Enter gives the keyboard back", async () => !(await hasKeyboard()));

  const stroke = async (from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.waitForTimeout(200);
    await page.mouse.move(...to, { steps: 8 });
    await page.waitForTimeout(300);
    await page.mouse.up();
    await page.waitForTimeout(1000);
  };
  await stroke([320, 250], [60, 250]);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key, { delay: 300 });
  await eventually("a dialog opens", async () => (await count(page, [28, 270, 4, 10], isHoney)) > 5);
  const paper = () => count(page, [20, 385, 320, 95], isPaper);
  await eventually("it can be dismissed", async () => (await page.keyboard.press("Escape", { delay: 200 }), (await paper()) > 15000));
  const before = await paper();
  await stroke([150, 430], [180, 200]);
  await eventually("a card is played", async () => (await paper()) < 0.85 * before);
}

/** The probes that a PNG does not pass. */
function misses(png, probes) {
  const { data, width, height } = PNG.sync.read(png);
  return probes.flatMap(([[x, y], color, slack]) => {
    const found = [...data.subarray(4 * (x + width * (height - 1 - y))).subarray(0, 3)];
    return color.every((value, channel) => Math.abs(found[channel] - value) <= slack) ? [] : [`(${x}, ${y}) is ${found}, not ${color}`];
  });
}

/** Returns how many scenes there are. */
async function promisedScene(page, complaints) {
  const { name, count, probes } = JSON.parse(await (await page.waitForFunction("window.report", null, { timeout: 120_000 })).jsonValue());
  const shows = async (when) => {
    let wrong;
    await eventually(name, async () => (wrong = misses(await page.screenshot(), probes)).length === 0)
      .catch(() => assert.fail(`${name}, ${when}: ${wrong.slice(0, 20).join("; ")}`));
  };
  await shows("at first");
  if (name === "stamps") {
    await turn(page, "pagehide");
    await turn(page, "pageshow");
    await page.waitForTimeout(1000);
    await shows("once resumed");
    const [download] = await Promise.all([page.waitForEvent("download"), page.locator("canvas").press("s")]);
    assert.equal(download.suggestedFilename(), "promise.png");
    assert.deepEqual(misses(await readFile(await download.path()), probes), []);
  } else if (name === "effects_without_end") {
    assert.match(complaints.pop(), /16 levels/);
  }
  return count;
}

/** The server lacks the sound's pack, and keeps the rig's back for a while. */
async function onDemand(page, complaints) {
  const report = async () => JSON.parse(await (await page.waitForFunction("window.report", null, { timeout: 120_000 })).jsonValue());
  await eventually("the rig is asked for", () => held.length === 1);
  const { frames } = await report();
  await eventually("frames go on meanwhile", async () => (await report()).frames > frames + 10);
  const { progress, errors } = await report();
  assert.equal(progress, 0.5);
  assert.match(errors.join(), /click\.mp3.*404/);
  assert.match(complaints.pop(), /404/);
  assert.equal(await count(page, [0, 0, 320, 180], isBlack), 320 * 180);
  held.pop()();
  await eventually("the rig shows", async () => (await count(page, [0, 0, 320, 180], isBlack)) < 320 * 180 - 50);
  assert.equal(held.length, 0, "its three files take one request");
}

/** Each lets a request be answered. */
const held = [];

async function holdLaterPacks(url, _, response) {
  const folder = join(root, "on-demand");
  const list = await readFile(join(folder, (await readdir(folder)).find((name) => name.endsWith(".txt"))), "utf8");
  const firstFile = list.match(new RegExp(`later \\d+ ${url.split("/").pop()}\nfile \\d+ (.*)`))?.[1];
  if (firstFile?.startsWith("rig/")) await new Promise((release) => held.push(release));
  return firstFile === "sound/click.mp3" && response.writeHead(404).end();
}

export async function playGames(visit) {
  await visit("title-screen", { size: [480, 480] }, titleScreen);
  await visit("honey-raid", { size: [480, 480] }, honeyRaid);
  await visit("slingshot", { size: [480, 270] }, slingshot);
  await visit("hive", { size: [480, 270] }, hive);
  await visit("cards", { size: [360, 560] }, cards);
  await visit("on-demand", { scene: 1000, meddle: holdLaterPacks }, onDemand);
  for (let scene = 0, count = 1; scene < count; scene++) count = await visit("promises", { scene }, promisedScene);
}
