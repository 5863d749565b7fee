// Uses every part of the MCP server through the TypeScript SDK, on each transport and on two versions of the protocol.
// Usage: node check.js PATH-TO-PLAINSTEP
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const command = resolve(process.argv[2]);
const versions = {
  "2026-07-28": { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  "2025-06-18": { supportedProtocolVersions: ["2025-06-18"] },
};

let onAbout;
const app = createServer((request, response) => {
  if (request.url === "/about" && onAbout) return onAbout();
  response.setHeader("Content-Type", "text/html");
  response.end(request.url === "/about" ? "<title>About</title><h1>Who we are</h1>" : '<title>Home</title><h1>Welcome</h1><a href="/about">About</a>');
}).listen(0, "127.0.0.1");
await once(app, "listening");
const url = `http://127.0.0.1:${app.address().port}`;

async function overHTTP(dir) {
  const token = crypto.randomUUID();
  const server = spawn(command, ["mcp", "--dir", dir, "--http", "0"], { env: { ...process.env, PLAINSTEP_MCP_TOKEN: token } });
  const [said] = await once(server.stderr, "data");
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  return [new StreamableHTTPClientTransport(new URL(/http:\S+/.exec(said)[0]), { requestInit }), server];
}

const overStdio = dir => [new StdioClientTransport({ command, args: ["mcp", "--dir", dir], env: process.env })];

async function use(client) {
  const call = async (name, args, options) => {
    const answer = await client.callTool({ name, arguments: args }, options);
    assert.ok(!answer.isError, `${name}: ${answer.content[0]?.text}`);
    return answer.structuredContent ?? answer.content[0].text;
  };
  const read = async uri => (await client.readResource({ uri })).contents[0];
  // Once it has listed the tools, the client checks each result against its schema.
  assert.equal((await client.listTools()).tools.length, 13);

  assert.match(await call("page_open", { url }), /"About" link/);
  assert.match(await call("page_do", { page: "p1", steps: ["Click About", 'Expect the page to show "Who we are"'] }), /# Who we are/);
  await call("page_save", { page: "p1", path: "about.md" });
  assert.equal((await call("tests_run", {})).passed, 1);
  assert.equal((await call("tests_explain", {})).total, 0);

  const { analysisId, statusUri } = await call("webtest_init", { url });
  const cancel = new AbortController();
  onAbout = () => cancel.abort();
  await assert.rejects(call("webtest_crawl_app", { analysisId }, { signal: cancel.signal }));
  onAbout = undefined;
  for (let tries = 0; !/status: cancelled/.test((await read(statusUri)).text); tries++) {
    assert.ok(tries < 100, "the crawl was not cancelled");
    await new Promise(done => setTimeout(done, 50));
  }
  const news = [];
  const { crawlId, crawlIndexUri } = await call("webtest_crawl_app", { analysisId }, { onprogress: each => news.push(each) });
  assert.equal(crawlId, "crawl-001");
  assert.ok(news.length > 0, "no progress was told");
  const { flowsUri } = await call("webtest_analyze_app", { analysisId });
  const { testsUri } = await call("webtest_generate_tests", { analysisId });
  const { reportUri, failed } = await call("webtest_run_tests", { analysisId });
  assert.equal(failed, 0);
  for (const uri of [statusUri, crawlIndexUri, flowsUri, testsUri, reportUri]) assert.equal((await read(uri)).mimeType, "text/markdown");
  const picture = (await client.listResources()).resources.find(each => each.mimeType === "image/png");
  assert.match((await read(picture.uri)).blob, /^iVBOR/);
  assert.match((await client.getPrompt({ name: "explore_app", arguments: { url } })).messages[0].content.text, /webtest_init/);
}

for (const [version, options] of Object.entries(versions)) {
  for (const connect of [overStdio, overHTTP]) {
    const dir = mkdtempSync(join(tmpdir(), "plainstep-mcp-"));
    const [transport, server] = await connect(dir);
    const client = new Client({ name: "check", version: "1" }, options);
    try {
      await client.connect(transport);
      assert.equal(client.getNegotiatedProtocolVersion(), version);
      await use(client);
      console.log(`ok ${version} ${connect.name}`);
    } finally {
      await client.close();
      if (server?.kill()) await once(server, "exit");
      rmSync(dir, { recursive: true });
    }
  }
}
app.closeAllConnections();
app.close();
