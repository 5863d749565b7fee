// Counts the bytes that an agent must read for one ten-step task on the sample app, with plainstep and with Playwright MCP.
// Usage: node compare.js PATH-TO-PLAINSTEP
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const plainstep = resolve(process.argv[2]);
const cwd = mkdtempSync(join(tmpdir(), "plainstep-compare-"));
const [, chromium] = /browser .* at (.+)/.exec(execFileSync(plainstep, ["doctor"], { cwd, encoding: "utf8" }));

// Each browser gets data of its own from the app, so both start alike.
const app = spawn(plainstep, ["demo", "--serve", "--addr", "127.0.0.1:0", "--dir", join(cwd, "sample")]);
process.on("exit", () => {
  app.kill();
  rmSync(cwd, { recursive: true });
});
const url = /http:\/\/[\d.]+:\d+/.exec((await once(app.stdout, "data"))[0])[0] + "/signin";

// After the page is opened, each step is: its English, the line of Playwright's snapshot that it needs, and what it types.
const task = [
  ['Type "demo@example.test" into Email', /textbox "Email"/, "demo@example.test"],
  ['Type "layer-by-layer" into Password', /textbox "Password"/, "layer-by-layer"],
  ["Click Sign in", /button "Sign in"/],
  ["Click New model", /link "New model"/],
  ['Type "Wall hook" into Name', /textbox "Name"/, "Wall hook"],
  ["Click Save", /button "Save"/],
  ["Click Shop", /link "Shop"/],
  ['Click "Add to cart" for Teal PLA', /button "Add to cart"/],
  ['Expect the page to show "Teal PLA is in your cart"', /Teal PLA is in your cart/],
];

async function connect(command, args) {
  const client = new Client({ name: "compare", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: process.env }));
  const count = { toolList: Buffer.byteLength(JSON.stringify((await client.listTools()).tools)), replies: 0, snapshots: 0 };
  const call = async (name, args) => {
    const answer = await client.callTool({ name, arguments: args });
    const text = answer.content.map(part => part.text ?? "").join("");
    assert.ok(!answer.isError, text);
    if (process.env.VERBOSE) console.log(text + "\n");
    count.replies += Buffer.byteLength(text);
    return text;
  };
  return { client, call, count };
}

async function withPlainstep() {
  const { client, call, count } = await connect(plainstep, ["mcp"]);
  await call("page_open", { url });
  for (const [step] of task) await call("page_do", { page: "p1", steps: [step] });
  await client.close();
  return count;
}

// Playwright MCP links to its snapshot. It is read, and counted, only when the last one read lacks what the step needs.
async function withPlaywright() {
  const cli = join(import.meta.dirname, "node_modules/@playwright/mcp/cli.js");
  const { client, call, count } = await connect(process.execPath, [cli, "--headless", "--isolated", "--no-sandbox", "--executable-path", chromium]);
  let known = "", knownAt, at, latest;
  const act = async (name, args) => {
    const text = await call(name, args);
    latest = /\[Snapshot\]\((.+?)\)/.exec(text)?.[1] ?? latest;
    at = /Page URL: (\S+)/.exec(text)?.[1] ?? at;
  };
  await act("browser_navigate", { url });
  for (const [step, wanted, text] of task) {
    if (knownAt !== at || !wanted.test(known)) {
      [known, knownAt] = [readFileSync(resolve(cwd, latest), "utf8"), at];
      count.snapshots += Buffer.byteLength(known);
    }
    const line = known.split("\n").find(each => wanted.test(each));
    assert.ok(line, `${wanted} is not in:\n${known}`);
    const target = /ref=(\w+)/.exec(line)[1];
    if (!step.startsWith("Expect")) await act(text ? "browser_type" : "browser_click", text ? { target, text } : { target });
  }
  await client.close();
  return count;
}

const [ours, theirs] = [await withPlainstep(), await withPlaywright()];
console.table({ plainstep: ours, playwright: theirs });
console.log(`plainstep needs ${((100 * ours.replies) / (theirs.replies + theirs.snapshots)).toFixed(1)}% of the bytes`);
process.exit();
