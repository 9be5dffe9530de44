// Using the page as a person does, with WebDriver's real mouse and keys.

import { By, Key, type WebDriver } from "selenium-webdriver";
import { expect } from "vitest";

export const cardOf = (id: string) => `article[data-card="${id}"]`;

interface Point {
  x: number;
  y: number;
}

/** Runs in the page. Where some words are once they have stopped moving. They must share a text node. */
async function measure(selector: string, words: string): Promise<[Point, Point] | string> {
  const pending: Node[] = [...document.querySelectorAll(selector)];
  let node = pending.pop();
  for (; node && !(node instanceof Text && node.data.includes(words)); node = pending.pop()) {
    pending.push(...Array.from(((node as Element).shadowRoot ?? node).childNodes).toReversed());
  }
  if (!node) return `No text node holds "${words}"`;
  const range = new Range();
  range.setStart(node, node.textContent!.indexOf(words));
  range.setEnd(node, range.startOffset + words.length);
  for (let still = 0, last = ""; still < 5; ) {
    await new Promise(requestAnimationFrame);
    const now = JSON.stringify(range.getBoundingClientRect());
    [still, last] = [now === last ? still + 1 : 0, now];
  }
  const lines = [...range.getClientRects()];
  const [first, last] = [lines[0]!, lines.at(-1)!];
  const point = (x: number, { top, height }: DOMRect) => ({ x: Math.round(x), y: Math.round(top + height / 2) });
  return [point(first.left + 1, first), point(last.right - 1, last)];
}

export class Window {
  constructor(readonly driver: WebDriver) {}

  /** Goes to an address, and from then on collects what the page throws. */
  async open(address: string) {
    await this.driver.get(address);
    await this.driver.executeScript(`
      const thrown = (window.thrown ??= []);
      addEventListener("error", (event) => event.error && thrown.push(String(event.error)));
      addEventListener("unhandledrejection", (event) => thrown.push(String(event.reason)));`);
  }

  thrown() {
    return this.driver.executeScript<string[]>("return window.thrown");
  }

  textOf(selector: string) {
    return this.driver.executeScript<string>((all: string) => Array.from(document.querySelectorAll(all), (each) => each.textContent).join("\n"), selector);
  }

  async shows(selector: string, words: string) {
    await expect.poll(() => this.textOf(selector)).toContain(words);
  }

  async has(selector: string) {
    await expect.poll(async () => (await this.driver.findElements(By.css(selector))).length, { message: selector }).toBeGreaterThan(0);
  }

  /** The words painted with one of the document's tints. */
  tinted(tint: string) {
    return this.driver.executeScript<string[]>((name: string) => Array.from(CSS.highlights.get(`doc-${name}`)!, String), tint);
  }

  /** The pixels on the screen along the middle of some words. WebKit's picture of a single element is blank. */
  async pixelsOf(selector: string, words: string) {
    const [[start, end], screenshot] = [await this.placeOf(selector, words), await this.driver.takeScreenshot()];
    const read = async (png: string, x: number, y: number, width: number) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (char) => char.charCodeAt(0))]));
      const context = new OffscreenCanvas(width, 1).getContext("2d")!;
      context.drawImage(picture, -x, -y);
      return context.getImageData(0, 0, width, 1).data.join();
    };
    return this.driver.executeScript<string>(read, screenshot, start.x, start.y, end.x - start.x);
  }

  async press(name: string) {
    const path = By.xpath(`//button[@aria-label="${name}" or normalize-space()="${name}"]`);
    await expect.poll(async () => (await this.driver.findElements(path)).length, { message: name }).toBeGreaterThan(0);
    await this.driver.findElement(path).click();
  }

  async click(selector: string, words: string) {
    const [start] = await this.placeOf(selector, words);
    await this.driver.actions().move({ ...start, duration: 0 }).click().perform();
  }

  /** Drags the mouse from the start of some words to the end of others, and waits for the ask box. */
  async select(selector: string, from: string, to = from) {
    const [[start], [, end]] = [await this.placeOf(selector, from), await this.placeOf(selector, to)];
    await this.driver.actions().move({ ...start, duration: 0 }).press().move(end).release().perform();
    await this.has(".ask-box");
  }

  type(...keys: string[]) {
    return this.driver.actions().sendKeys(...keys).perform();
  }

  send(text: string) {
    return this.type(text, Key.RETURN);
  }

  /** Waits for some words, also in a shadow root. Returns where they start and end. */
  async placeOf(selector: string, words: string) {
    const look = () => this.driver.executeScript<[Point, Point]>(measure, selector, words);
    let place: [Point, Point];
    await expect.poll(async () => (place = await look())).toBeInstanceOf(Array);
    return place!;
  }
}
