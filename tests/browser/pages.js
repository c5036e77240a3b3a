// The pages that the tests open, each made by the program when it is first asked for.
/* eslint-env node */
"use strict";

const { execFileSync } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");

const program = path.resolve(process.argv[2], "fleetsim");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fleetsim-report-"));

const INPUTS = {
  "odd.csv": `submit,duration,gpus,gpu_util,team
0,3600,2,25,</script><script>alert(1)</script>
0,3600,2,25,"""'><img src=x onerror=alert(1)>"
3600,60,1,25,=cmd()\x1b[31m
`,
  "crowd.csv": `submit,duration,gpus,gpu_util,gpus_used,team
${Array.from({ length: 60 }, (_, i) => `${i},3600,2,25,1,lab${i}\n`).join("")}`,
  "odd.json": '{"nodes": [{"names": "n[1-2]", "gpus": 4}]}',
  // A job in each of 24 months for each of 90 teams: tables that are both wide and long.
  "months.csv": Array.from({ length: 24 * 90 }, (_, i) => {
    const day = new Date(Date.UTC(2024, Math.floor(i / 90), 1 + (i % 28))).toISOString();
    return `${i ? "" : "submit,start,duration,gpus,team\n"}${day},${day},86400,512,t${i % 90}\n`;
  }).join(""),
  "study.json": JSON.stringify({
    traces: "site/trace.csv",
    clusters: "site/cluster.json",
    policies: ["today", "plan=today+{placer}+expiry:idle={idle}"],
    parameters: { placer: ["bestfit", "topology:wait=30m", "spread"], idle: ["15m", "1h", "4h"] },
    options: { replicas: 2 },
  }),
};

const SITE = "site/trace.csv -c site/cluster.json";
const COMMANDS = {
  site: "generate --days 4 --gpus 128",
  demo: `compare ${SITE} --replicas 3`,
  recorded: `inspect ${SITE}`,
  crowd: "compare crowd.csv -c odd.json -p fifo -p sjf --replicas 2",
  odd: "compare odd.csv -c odd.json -p bestfit -p spread",
  months: "trend months.csv",
  sweep: "sweep study.json",
  advice: "advise odd.csv -c odd.json -p spread -p bestfit --replicas 2 --copies 3 --without all",
};

// The path of a file in the folder that the command of that name writes.
function output(name, file) {
  if (!fs.existsSync(path.join(folder, name))) {
    if (COMMANDS[name].includes(SITE) || name === "sweep") output("site", "");
    execFileSync(program, [...COMMANDS[name].split(" "), "-o", name, "--quiet"], { cwd: folder });
  }
  return path.join(folder, name, file);
}

function results(name) {
  return JSON.parse(fs.readFileSync(output(name, "results.json")));
}

// As rows of {heading: cell}.
function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/g)) {
    rows[rows.length - 1].push(quoted === undefined ? plain : quoted.replace(/""/g, '"'));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(1, -1).map((row) => Object.fromEntries(row.map((x, i) => [rows[0][i], x])));
}

function readCsv(name, file) {
  return parseCsv(fs.readFileSync(output(name, file), "utf8"));
}

for (const [name, text] of Object.entries(INPUTS)) fs.writeFileSync(path.join(folder, name), text);
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

// One page of each kind.
const KINDS = ["demo", "advice", "recorded", "months", "sweep"];

module.exports = { KINDS, output, results, parseCsv, readCsv };
