// Counts the bytes that an agent must read for one ten-step task on a Django admin, with plainstep and with Playwright MCP.
// The admin needs the standard Groups page, and gains two groups.
// Usage: ADMIN_USER=… ADMIN_PASSWORD=… node compare.js PATH-TO-PLAINSTEP PATH-TO-CHROMIUM ADMIN-URL
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [plainstep, chromium, url] = process.argv.slice(2);
const cwd = mkdtempSync(join(tmpdir(), "plainstep-compare-"));

// After the page is opened, each step is: its English, the line of Playwright's snapshot that it needs, and what it types.
const task = name => [
  [`Type "${process.env.ADMIN_USER}" into Username`, /textbox "Username/, process.env.ADMIN_USER],
  [`Type "${process.env.ADMIN_PASSWORD}" into Password`, /textbox "Password/, process.env.ADMIN_PASSWORD],
  ["Click Log in", /button "Log in"/],
  ["Click Groups", /link "Groups"/],
  ["Click Add group", /link "Add group"/i],
  [`Type "${name}" into Name`, /textbox "Name/, name],
  ['Click "Save"', /button "Save" /],
  [`Click the "${name}" link in the table`, new RegExp(`link "${name}"`)],
  ['Expect the page to show "Change group"', /heading "Change group"/],
];
const fresh = () => "group " + crypto.randomUUID().slice(0, 6);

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
  const { client, call, count } = await connect(resolve(plainstep), ["mcp"]);
  await call("page_open", { url });
  for (const [step] of task(fresh())) await call("page_do", { page: "p1", steps: [step] });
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
  for (const [step, wanted, text] of task(fresh())) {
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
rmSync(cwd, { recursive: true });
