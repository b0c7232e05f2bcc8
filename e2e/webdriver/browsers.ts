// Starts the stock browsers, each with an empty home.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { Builder, type WebDriver } from "selenium-webdriver";
import logInspector from "selenium-webdriver/bidi/logInspector.js";
import firefox from "selenium-webdriver/firefox.js";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { end } from "../browser/support/programs";
import { startErrorProxy } from "./error-proxy";

export interface Device {
  engine: "firefox" | "webkit";
  width: number;
  height: number;
  tablet: boolean;
}

export interface Browser {
  driver: WebDriver;
  /** Uncaught errors and the console's errors, from the start of each page. */
  errors: string[];
  /** What presses. WebKitGTK's driver has no finger. */
  pointer: "mouse" | "touch";
  downloads: string;
  quit: () => Promise<void>;
}

const environment = (home: string) => {
  const { PATH = "", DISPLAY = "", XAUTHORITY = "" } = process.env;
  return { PATH, DISPLAY, XAUTHORITY, HOME: home, LANG: "C.UTF-8", NO_AT_BRIDGE: "1" };
};

async function startFirefox({ tablet }: Device, home: string): Promise<Browser> {
  const downloads = join(home, "Downloads");
  const [coarse, fineWithHover] = [1, 6];
  const options = new firefox.Options()
    .setPreference("browser.download.folderList", 2)
    .setPreference("browser.download.dir", downloads)
    .setPreference("browser.download.alwaysOpenPanel", false)
    .setPreference("dom.w3c_touch_events.enabled", Number(tablet))
    .setPreference("ui.primaryPointerCapabilities", tablet ? coarse : fineWithHover)
    .setPreference("ui.allPointerCapabilities", tablet ? coarse : fineWithHover)
    // On a busy computer a tap would pass for a long press.
    .setPreference("ui.click_hold_context_menus.delay", 60_000)
    .setPreference("apz.max_tap_time", 60_000)
    // The only network is loopback, which Firefox would take for being offline.
    .setPreference("network.manage-offline-status", false);
  options.enableBidi();
  const service = new firefox.ServiceBuilder("geckodriver").setEnvironment(environment(home));
  const driver = firefox.Driver.createSession(options, service.build());
  const errors: string[] = [];
  const log = await logInspector(driver);
  await log.onLog(({ level, text }: { level: string; text: string }) => level === "error" && errors.push(text));
  return { driver, errors, pointer: tablet ? "touch" : "mouse", downloads, quit: () => driver.quit() };
}

async function startWebKit(_: Device, home: string): Promise<Browser> {
  const port = await findFreePort();
  const env = { ...environment(home), WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const child = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
  const errors: string[] = [];
  const proxy = { proxyType: "manual", httpProxy: await startErrorProxy(errors) };
  const url = `http://127.0.0.1:${port}`;
  await waitForServer(url, 30_000);
  const driver = await new Builder()
    .disableEnvironmentOverrides()
    .usingServer(url)
    .withCapabilities({ browserName: "MiniBrowser", proxy })
    .build();
  const quit = () => driver.quit().finally(() => end(child));
  return { driver, errors, pointer: "mouse", downloads: join(home, "Downloads"), quit };
}

/** The device's size is that of the page, inside the browser's own bars. */
export async function startBrowser(device: Device, home: string): Promise<Browser> {
  const browser = await { firefox: startFirefox, webkit: startWebKit }[device.engine](device, home);
  const { driver } = browser;
  await driver.wait(async () => {
    const [width, height] = await driver.executeScript<[number, number]>(() => [innerWidth, innerHeight]);
    if (width === device.width && height === device.height) return true;
    const window = driver.manage().window();
    const outer = await window.getRect();
    await window.setRect({ width: outer.width + device.width - width, height: outer.height + device.height - height });
    return false;
  }, 30_000);
  return browser;
}
