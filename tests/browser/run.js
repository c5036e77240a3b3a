// Usage: node tests/browser/run.js BUILD [WORD]
// Runs the tests that each *_test.js exports, or those whose file or name holds WORD.
/* eslint-env node */
"use strict";

const fs = require("fs");
const { browser, assertQuiet } = require("./reader.js");

async function main(word = "") {
  for (const file of fs.readdirSync(__dirname).filter((name) => name.endsWith("_test.js")))
    for (const test of require(`./${file}`).filter(({ name }) => (file + name).includes(word))) {
      try {
        await test();
        assertQuiet();
        console.log(`ok ${file} ${test.name}`);
      } catch (error) {
        console.error(`FAILED ${file} ${test.name}`, error);
        process.exitCode = 1;
      }
    }
}

main(process.argv[3]).finally(() => browser.close());
