// Drives the chromium on the PATH through its DevTools pipe, so that the test needs no package.
/* eslint-env node */
"use strict";

const { spawn } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const { pathToFileURL } = require("url");

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--hide-scrollbars",
  "--remote-debugging-pipe",
];

class Browser {
  constructor() {
    this.profile = fs.mkdtempSync(path.join(os.tmpdir(), "fleetsim-chromium-"));
    const asRoot = process.getuid() === 0 ? ["--no-sandbox"] : [];
    this.process = spawn("chromium", [...FLAGS, ...asRoot, `--user-data-dir=${this.profile}`], {
      env: { ...process.env, LC_ALL: "C.UTF-8" }, // for the names of downloads
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    this.ended = new Promise((resolve) => this.process.on("close", resolve));
    this.calls = new Map();
    this.problems = [];
    this.requests = [];
    let pending = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (pending + text).split("\0");
      pending = messages.pop();
      messages.forEach((message) => this.receive(JSON.parse(message)));
    });
    this.ended.then(() => this.calls.forEach((call) => call.reject(new Error("chromium ended"))));
  }

  receive({ id, error, result, method, params }) {
    if (id && error) this.calls.get(id).reject(new Error(error.message));
    else if (id) this.calls.get(id).resolve(result);
    else if (method === "Page.loadEventFired") this.onLoad();
    else if (method === "Page.downloadWillBegin") this.downloadName = params.suggestedFilename;
    else if (method === "Page.downloadProgress" && params.state === "completed") this.onDownload();
    else if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
    else if (/exceptionThrown|consoleAPICalled|Log.entryAdded|DialogOpening/.test(method))
      this.problems.push(JSON.stringify(params));
    if (method === "Page.javascriptDialogOpening")
      this.send("Page.handleJavaScriptDialog", { accept: false });
  }

  send(method, params = {}) {
    const id = this.calls.size + 1;
    this.process.stdio[3].write(
      `${JSON.stringify({ id, method, params, sessionId: this.session })}\0`
    );
    return new Promise((resolve, reject) => this.calls.set(id, { resolve, reject }));
  }

  async attach() {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.session = (
      await this.send("Target.attachToTarget", { targetId, flatten: true })
    ).sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
  }

  async open(file, { width = 1280, height = 900, scripts = true, touch = false } = {}) {
    if (!this.session) await this.attach();
    await this.send("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      deviceScaleFactor: 1,
      mobile: touch,
    });
    await this.send("Emulation.setTouchEmulationEnabled", { enabled: touch });
    await this.send("Emulation.setScriptExecutionDisabled", { value: !scripts });
    [this.problems, this.requests] = [[], []];
    const loaded = new Promise((resolve) => (this.onLoad = resolve));
    await this.send("Page.navigate", { url: pathToFileURL(file).href });
    await loaded;
  }

  // Runs a function in the page, and gives its value.
  async run(code, ...values) {
    const expression = `(${code})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  // Scrolls to the first visible match with that text, and gives its box once it has been drawn.
  async locate(selector, text = "") {
    const box = await this.run(
      (selector, text) => {
        const found = [...document.querySelectorAll(selector)].find(
          (element) => element.checkVisibility() && (!text || element.textContent === text)
        );
        found.scrollIntoView({ block: "center", inline: "center" });
        return found.getBoundingClientRect().toJSON();
      },
      selector,
      text
    );
    await this.drawn();
    return box;
  }

  drawn() {
    const expression =
      "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";
    return this.send("Runtime.evaluate", { expression, awaitPromise: true });
  }

  // `across` and `down` are shares of the box.
  mouse(type, box, across = 0.5, down = 0.5, button = type === "mouseMoved" ? "none" : "left") {
    const [x, y] = [box.x + across * box.width, box.y + down * box.height];
    return this.send("Input.dispatchMouseEvent", { type, x, y, button, clickCount: 1 });
  }

  async click(selector, text) {
    const box = await this.locate(selector, text);
    await this.mouse("mousePressed", box);
    await this.mouse("mouseReleased", box);
  }

  // A finger lands on the first of the [across, down] shares of the box, and lifts at the last.
  async touch(box, ...places) {
    for (const [i, [across, down]] of places.entries()) {
      const touchPoints = [{ x: box.x + across * box.width, y: box.y + down * box.height }];
      const type = i ? "touchMove" : "touchStart";
      await this.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.drawn();
  }

  async press(...keys) {
    for (const key of keys) {
      const [windowsVirtualKeyCode, text] = { Tab: [9], Enter: [13, "\r"] }[key] || [];
      for (const type of ["keyDown", "keyUp"])
        await this.send("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode, text });
    }
  }

  // The path of a PDF file, on A4 paper and without backgrounds, as a browser prints by default.
  async print() {
    const { data } = await this.send("Page.printToPDF", { paperWidth: 8.27, paperHeight: 11.69 });
    const file = path.join(this.profile, "printed.pdf");
    fs.writeFileSync(file, data, "base64");
    return file;
  }

  // The file that `action` saves.
  async download(action) {
    const downloadPath = fs.mkdtempSync(path.join(this.profile, "download-"));
    await this.send("Page.setDownloadBehavior", { behavior: "allow", downloadPath });
    const saved = new Promise((resolve) => (this.onDownload = resolve));
    await action();
    await saved;
    const name = this.downloadName;
    return { name, bytes: fs.readFileSync(path.join(downloadPath, name)) };
  }

  async close() {
    this.session = undefined;
    this.send("Browser.close").catch(() => {});
    await this.ended;
    fs.rmSync(this.profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

module.exports = { Browser };
